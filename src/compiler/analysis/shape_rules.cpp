#include "compiler/analysis/shape_rules.hpp"

#include <llvm/IR/GetElementPtrTypeIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/sub_group_calls.hpp"

namespace lockstep {
namespace {

using namespace llvm;

unsigned widthOf(const Value& value) {
  return value.getType()->isPointerTy() ? 64 : value.getType()->getIntegerBitWidth();
}

/// What holds for any function of the operands.
Shape opaqueShape(const Instruction& instruction, const ShapeAnalysis& shapes) {
  GangBits bits = 0;
  for (const Value* operand : instruction.operand_values()) bits |= shapes.dependence(operand);
  return Shape::varyingOver(bits);
}

Shape withTrailingZeros(Shape shape, unsigned count) {
  shape.knownBits = std::min(count, 64U);
  shape.residue = 0;
  return shape;
}

unsigned zerosOfAllItems(const Shape& shape) {
  return shape.madeVarying(shape.affineBits()).trailingZeros();
}

/// `and`, `or`, `xor` or a right shift with a constant works on the known low bits and on the others separately.
std::optional<Shape> bitwiseShape(unsigned opcode, const Shape& value, uint64_t constant, unsigned width) {
  const bool dropsUnknownBits = opcode == Instruction::And && std::bit_width(constant) <= value.knownBits;
  if (!dropsUnknownBits && !value.staysWithin(width - 1)) return std::nullopt;
  const bool shifts = opcode == Instruction::LShr || opcode == Instruction::AShr;
  if (shifts && constant >= width) return std::nullopt;
  const auto apply = [&](uint64_t bits) {
    if (shifts) return bits >> constant;
    if (opcode == Instruction::And) return bits & constant;
    return opcode == Instruction::Or ? bits | constant : bits ^ constant;
  };
  Shape result = value.mapped(apply);
  if (result.varying != value.varying) return result;
  result.knownBits = shifts ? value.knownBits - std::min<unsigned>(value.knownBits, constant) : value.knownBits;
  if (dropsUnknownBits) result.knownBits = width;
  result.residue = apply(value.residue);
  return result.truncated(width);
}

/// Dividing by a multiple of the items' alignment cannot separate them.
std::optional<Shape> quotientShape(unsigned opcode, const Shape& value, const Shape& divisor) {
  const unsigned zeros = divisor.trailingZeros();
  if (divisor.affineBits() != 0 || !value.staysWithin(zeros)) return std::nullopt;
  const Shape segments = value.madeVarying(divisor.varying);
  if (opcode == Instruction::UDiv) return Shape::varyingOver(segments.varying);
  return segments.plus(withTrailingZeros(Shape{}, zeros));
}

Shape binaryShape(const BinaryOperator& operation, const ShapeAnalysis& shapes) {
  const unsigned width = widthOf(operation);
  const Shape left = shapes.shape(operation.getOperand(0));
  const Shape right = shapes.shape(operation.getOperand(1));
  const std::optional<uint64_t> constant = right.constantValue(width);
  const Shape opaque = opaqueShape(operation, shapes);
  const auto wrapped = [&](Shape shape) {
    shape.exact &= isa<OverflowingBinaryOperator>(operation) ? operation.hasNoSignedWrap() : true;
    return shape.truncated(width);
  };
  switch (const unsigned opcode = operation.getOpcode()) {
    case Instruction::Add: return wrapped(left.plus(right));
    case Instruction::Sub: return wrapped(left.plus(right.times(-1)));
    case Instruction::Mul:
      if (constant) return wrapped(left.times(SignExtend64(*constant, width)));
      return withTrailingZeros(opaque, zerosOfAllItems(left) + zerosOfAllItems(right)).truncated(width);
    case Instruction::Shl:
      if (constant && *constant < width) return wrapped(left.times(uint64_t{1} << *constant));
      return withTrailingZeros(opaque, std::min(zerosOfAllItems(left), width));
    case Instruction::Or:
      if (cast<PossiblyDisjointInst>(operation).isDisjoint()) return wrapped(left.plus(right));
      [[fallthrough]];
    case Instruction::Xor:
      if (opcode == Instruction::Xor && constant == maskTrailingOnes<uint64_t>(width)) {
        return wrapped(left.times(-1).plus(right));
      }
      [[fallthrough]];
    case Instruction::LShr:
    case Instruction::AShr: return constant ? bitwiseShape(opcode, left, *constant, width).value_or(opaque) : opaque;
    case Instruction::And: {
      const std::optional<Shape> known = constant ? bitwiseShape(opcode, left, *constant, width) : std::nullopt;
      if (known && known->affineBits() != 0) return *known;
      const unsigned zeros = std::max(zerosOfAllItems(left), zerosOfAllItems(right));
      return withTrailingZeros(known.value_or(opaque), std::min(zeros, width));
    }
    case Instruction::UDiv:
    case Instruction::URem: return quotientShape(opcode, left, right).value_or(opaque).truncated(width);
    default: return opaque;
  }
}

bool keepsStrides(const CastInst& extension, const Shape& value, const ShapeAnalysis& shapes) {
  if (value.staysWithin(widthOf(*extension.getOperand(0)) - 1)) return true;
  if (const MDNode* index = extension.getMetadata(kIndexMetadata)) return value.exact || index->getNumOperands() > 0;
  // No-wrap flags speak only of active items, and the extension is computed from a segment's first.
  const bool isSigned = isa<SExtInst>(extension) || extension.hasNonNeg();
  return isSigned && value.exact && !shapes.flow().node(extension.getParent()).diverged;
}

Shape extendedShape(Shape value) {
  value.exact = true;
  return value;
}

Shape castShape(const CastInst& cast, const ShapeAnalysis& shapes) {
  if (!hasStrides(*cast.getSrcTy())) return opaqueShape(cast, shapes);
  Shape value = shapes.shape(cast.getOperand(0));
  const unsigned from = widthOf(*cast.getOperand(0));
  const unsigned to = widthOf(cast);
  if (to <= from) {
    value.exact &= to == from || (isa<TruncInst>(cast) && cast.hasNoSignedWrap());
    return value.truncated(to);
  }
  value = value.truncated(from);
  if (isa<SExtInst, ZExtInst>(cast) && keepsStrides(cast, value, shapes)) return extendedShape(value);
  return value.madeVarying(value.affineBits());
}

Shape addressShape(const GetElementPtrInst& address, const ShapeAnalysis& shapes) {
  Shape result = shapes.shape(address.getPointerOperand());
  for (auto step = gep_type_begin(address); step != gep_type_end(address); ++step) {
    if (step.isStruct()) continue;
    Shape index = shapes.shape(step.getOperand());
    if (!step.getOperand()->getType()->isIntegerTy(64)) index = index.madeVarying(index.affineBits());
    result = result.plus(index.times(step.getSequentialElementStride(address.getDataLayout())));
  }
  return result.withUnknownBase();
}

/// A bound that is a multiple of the items' alignment cannot separate them.
Shape comparisonShape(const ICmpInst& comparison, const ShapeAnalysis& shapes) {
  if (!hasStrides(*comparison.getOperand(0)->getType())) return opaqueShape(comparison, shapes);
  const Shape left = shapes.shape(comparison.getOperand(0));
  Shape right = shapes.shape(comparison.getOperand(1));
  const Shape segments = Shape::varyingOver(left.varying | right.varying);
  if (comparison.isEquality()) return left.strides == right.strides ? segments : opaqueShape(comparison, shapes);
  const CmpInst::Predicate predicate = comparison.getPredicate();
  if (ICmpInst::isGT(predicate) || ICmpInst::isLE(predicate)) right = right.plus(Shape::constant(1));
  const unsigned zeros = std::min(right.trailingZeros(), widthOf(*comparison.getOperand(0)) - 1);
  return right.affineBits() == 0 && left.staysWithin(zeros) ? segments : opaqueShape(comparison, shapes);
}

/// Whether all lanes of a sub-group get one result.
bool isSameForLanes(const CallInst& call, const ShapeAnalysis& shapes) {
  switch (subGroupCallOf(call)) {
    case SubGroupCall::Shuffle: return (shapes.dependence(call.getArgOperand(1)) & shapes.gang().laneBits()) == 0;
    case SubGroupCall::Reduce: {
      const auto* size = dyn_cast<ConstantInt>(call.getArgOperand(kClusterSize));
      return size != nullptr && size->getZExtValue() >= shapes.gang().lanes;
    }
    default: return subGroupCallOf(call) == SubGroupCall::Ballot;
  }
}

Shape callShape(const CallInst& call, const ShapeAnalysis& shapes) {
  const Gang& gang = shapes.gang();
  const Shape opaque = opaqueShape(call, shapes);
  if (isCallTo(call, kGuardPrimitive)) return Shape::constant(0);
  if (isSubGroupCall(call)) {
    const bool countsLanes = subGroupCallOf(call) != SubGroupCall::Shuffle;
    const GangBits bits = opaque.varying | (countsLanes ? shapes.flow().node(call.getParent()).maskBits : 0);
    return Shape::varyingOver(isSameForLanes(call, shapes) ? bits & gang.partBits() : bits | gang.laneBits());
  }
  return isPure(call) ? opaque : Shape::varyingOver(gang.allBits());
}

bool isAffine(const Shape& shape) {
  return shape.varying == 0 && shape.affineBits() != 0;
}

std::optional<LikelyShape> likelyQuotient(const Instruction& instruction, const Shape& value) {
  // With a period of few gangs, too many of them would fail the check.
  constexpr uint64_t kLeastGangsPerPeriod = 3;
  const std::optional<uint64_t> divisor = constantDivisor(instruction);
  const auto span = static_cast<uint64_t>(value.highestOffset() - value.lowestOffset());
  if (divisor ? *divisor / kLeastGangsPerPeriod <= span : !instruction.isIntDivRem()) return std::nullopt;
  const unsigned opcode = instruction.getOpcode();
  const bool remainder = opcode == Instruction::URem || opcode == Instruction::SRem || opcode == Instruction::And;
  return LikelyShape{remainder ? extendedShape(value.withUnknownBase()) : Shape{}, {Assumption::Kind::SameQuotient}};
}

/// Of two operands, the one that differs between items while the other does not.
std::optional<unsigned> affineOperand(const Instruction& instruction, unsigned first, const ShapeAnalysis& shapes) {
  for (const unsigned side : {0U, 1U}) {
    const bool affine = isAffine(shapes.shape(instruction.getOperand(first + side)));
    if (affine && shapes.dependence(instruction.getOperand(first + 1 - side)) == 0) return first + side;
  }
  return std::nullopt;
}

}  // namespace

bool hasStrides(const Type& type) {
  return type.isPointerTy() || (type.isIntegerTy() && type.getIntegerBitWidth() > 1 && type.getIntegerBitWidth() <= 64);
}

std::optional<uint64_t> constantDivisor(const Instruction& instruction) {
  const auto* constant = dyn_cast<ConstantInt>(instruction.getOperand(1));
  if (constant == nullptr || constant->isNegative()) return std::nullopt;
  const uint64_t value = constant->getZExtValue();
  if (instruction.isIntDivRem()) return value;
  if (instruction.getOpcode() == Instruction::And) return isMask_64(value) ? std::optional(value + 1) : std::nullopt;
  const bool shifts = instruction.isShift() && instruction.getOpcode() != Instruction::Shl;
  return shifts && value + 1 < widthOf(instruction) ? std::optional(uint64_t{1} << value) : std::nullopt;
}

Shape provenShape(const Instruction& instruction, const ShapeAnalysis& shapes) {
  if (instruction.isAtomic() || isa<AllocaInst>(instruction)) return Shape::varyingOver(shapes.gang().allBits());
  if (const auto* call = dyn_cast<CallInst>(&instruction)) return callShape(*call, shapes);
  if (const auto* comparison = dyn_cast<ICmpInst>(&instruction)) return comparisonShape(*comparison, shapes);
  if (!hasStrides(*instruction.getType())) return opaqueShape(instruction, shapes);
  if (const auto* operation = dyn_cast<BinaryOperator>(&instruction)) return binaryShape(*operation, shapes);
  if (const auto* cast = dyn_cast<CastInst>(&instruction)) return castShape(*cast, shapes);
  if (const auto* address = dyn_cast<GetElementPtrInst>(&instruction)) return addressShape(*address, shapes);
  if (isa<FreezeInst>(instruction)) return shapes.shape(instruction.getOperand(0));
  if (const auto* select = dyn_cast<SelectInst>(&instruction)) {
    const Shape either = shapes.shape(select->getTrueValue()).joined(shapes.shape(select->getFalseValue()));
    return either.madeVarying(shapes.dependence(select->getCondition()));
  }
  return opaqueShape(instruction, shapes);
}

std::optional<LikelyShape> likelyShape(const Instruction& instruction, const ShapeAnalysis& shapes) {
  using Kind = Assumption::Kind;
  const auto operandShape = [&](unsigned index) { return shapes.shape(instruction.getOperand(index)); };
  if (isa<ICmpInst>(instruction)) {
    // A pattern such as `lane % 8 < 4` is the same in every gang, so all of them would fail the check.
    const auto isPattern = [&](const Value* operand) {
      return hasStrides(*operand->getType()) && shapes.shape(operand).knownBits >= widthOf(*operand);
    };
    if (all_of(instruction.operand_values(), isPattern)) return std::nullopt;
    const bool integers = instruction.getOperand(0)->getType()->isIntegerTy();
    if (!integers || (operandShape(0).varying | operandShape(1).varying) != 0) return std::nullopt;
    return LikelyShape{Shape{}, {Kind::SameOutcome}};
  }
  if (!hasStrides(*instruction.getType())) return std::nullopt;
  if (isa<SExtInst, ZExtInst>(instruction) && isAffine(operandShape(0))) {
    return LikelyShape{extendedShape(operandShape(0)), {Kind::NoWrap}};
  }
  if (isa<MinMaxIntrinsic, SelectInst>(instruction)) {
    const bool isSelect = isa<SelectInst>(instruction);
    const std::optional<unsigned> picked = affineOperand(instruction, isSelect ? 1 : 0, shapes);
    if (!picked || (isSelect && shapes.dependence(instruction.getOperand(0)) != 0)) return std::nullopt;
    return LikelyShape{operandShape(*picked), {Kind::Picks, *picked}};
  }
  if (const auto* call = dyn_cast<IntrinsicInst>(&instruction)) {
    const bool isDifference = is_contained({Intrinsic::usub_sat, Intrinsic::abs}, call->getIntrinsicID());
    if (!isDifference || affineOperand(instruction, 0, shapes) != 0U) return std::nullopt;
    return LikelyShape{operandShape(0).withUnknownBase(), {Kind::NotBelow}};
  }
  if (!isa<BinaryOperator>(instruction)) return std::nullopt;
  const std::optional<unsigned> side = affineOperand(instruction, 0, shapes);
  if (!side) return std::nullopt;
  const Shape value = operandShape(*side);
  const bool masks = instruction.getOpcode() == Instruction::And;
  if (masks && !isa<Constant>(instruction.getOperand(1 - *side)) && value.staysWithin(widthOf(instruction) - 1)) {
    return LikelyShape{value.withUnknownBase(), {Kind::LowBitsKept, *side}};
  }
  return *side == 0 ? likelyQuotient(instruction, value) : std::nullopt;
}

}  // namespace lockstep
