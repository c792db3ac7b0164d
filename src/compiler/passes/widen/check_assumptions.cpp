#include "compiler/passes/widen/check_assumptions.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/shape_rules.hpp"
#include "compiler/passes/guard_divisions.hpp"
#include "compiler/passes/recomputer.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// An affine value takes its extremes at corners of the gang, so each check looks at two items.
class Checker {
 public:
  Checker(const ShapeAnalysis& shapes, Function& gangFunction, IRBuilder<>& builder)
      : shapes_(shapes), builder_(builder), firstItem_(builder, Recomputer::Speculative) {
    for (auto [own, given] : zip(shapes.function().args(), gangFunction.args())) firstItem_.give(&own, &given);
  }

  Value* checkAll() {
    for (const auto& [instruction, assumption] : shapes_.assumptions()) check(*instruction, assumption);
    return holds_;
  }

 private:
  struct Range {
    Value* lowest;
    Value* highest;
  };

  void require(Value* condition) { holds_ = builder_.CreateAnd(condition, holds_); }

  /// The value for the gang's first item, whether or not that item would compute it.
  Value* atFirstItem(Value* value) { return firstItem_.compute(value); }

  /// Requires that the value does not wrap within the gang.
  Range rangeOf(Value* value, bool isSigned) {
    const Shape shape = shapes_.shape(value);
    Type* type = value->getType();
    const unsigned width = type->getIntegerBitWidth();
    Value* base = atFirstItem(value);
    if (!isIntN(width, shape.highestOffset() - shape.lowestOffset()) || shape.varying != 0) {
      require(builder_.getFalse());
      return {base, base};
    }
    const auto at = [&](int64_t offset) {
      return offset == 0 ? base : builder_.CreateAdd(base, ConstantInt::getSigned(type, offset));
    };
    const Range range{at(shape.lowestOffset()), at(shape.highestOffset())};
    if (!shape.staysWithin(width - 1)) require(lessOrEqual(range.lowest, range.highest, isSigned));
    return range;
  }

  Value* lessOrEqual(Value* left, Value* right, bool isSigned) {
    return isSigned ? builder_.CreateICmpSLE(left, right) : builder_.CreateICmpULE(left, right);
  }

  void checkComparison(const ICmpInst& comparison) {
    // Equality is taken as signed, since values near zero are the usual ones.
    const bool isSigned = !comparison.isUnsigned();
    const Range left = rangeOf(comparison.getOperand(0), isSigned);
    const Range right = rangeOf(comparison.getOperand(1), isSigned);
    if (comparison.isEquality()) {
      require(builder_.CreateOr(builder_.CreateICmpSLT(left.highest, right.lowest),
                                builder_.CreateICmpSLT(right.highest, left.lowest)));
    } else {
      require(builder_.CreateICmpEQ(builder_.CreateICmp(comparison.getPredicate(), left.lowest, right.highest),
                                    builder_.CreateICmp(comparison.getPredicate(), left.highest, right.lowest)));
    }
  }

  void checkPick(Instruction& instruction, unsigned operand) {
    const auto* extreme = dyn_cast<MinMaxIntrinsic>(&instruction);
    if (extreme == nullptr) {
      Value* condition = atFirstItem(instruction.getOperand(0));
      return require(operand == 1 ? condition : builder_.CreateNot(condition));
    }
    const Range picked = rangeOf(instruction.getOperand(operand), extreme->isSigned());
    Value* bound = atFirstItem(instruction.getOperand(1 - operand));
    require(ICmpInst::isLT(extreme->getPredicate()) ? lessOrEqual(picked.highest, bound, extreme->isSigned())
                                                    : lessOrEqual(bound, picked.lowest, extreme->isSigned()));
  }

  void checkNotBelow(IntrinsicInst& call) {
    const bool isAbsolute = call.getIntrinsicID() == Intrinsic::abs;
    Value* least = isAbsolute ? Constant::getNullValue(call.getType()) : atFirstItem(call.getArgOperand(1));
    require(lessOrEqual(least, rangeOf(call.getArgOperand(0), isAbsolute).lowest, isAbsolute));
  }

  void checkQuotient(Instruction& instruction) {
    const Range range = rangeOf(instruction.getOperand(0), true);
    const std::optional<uint64_t> constant = constantDivisor(instruction);
    Value* divisor =
        constant ? ConstantInt::get(instruction.getType(), *constant) : atFirstItem(instruction.getOperand(1));
    require(builder_.CreateIsNotNeg(range.lowest));
    if (!constant) require(builder_.CreateICmpSGT(divisor, Constant::getNullValue(divisor->getType())));
    Value* remainder =
        builder_.CreateURem(range.lowest, safeDivisor(builder_, Instruction::URem, range.lowest, divisor));
    require(builder_.CreateICmpULT(builder_.CreateAdd(remainder, builder_.CreateSub(range.highest, range.lowest)),
                                   divisor));
  }

  void checkLowBits(Instruction& instruction, unsigned operand) {
    const Shape shape = shapes_.shape(instruction.getOperand(operand));
    unsigned count = 0;
    while (!shape.staysWithin(count)) ++count;
    Constant* lowBits = ConstantInt::get(instruction.getType(), maskTrailingOnes<uint64_t>(count));
    require(
        builder_.CreateICmpEQ(builder_.CreateAnd(atFirstItem(instruction.getOperand(1 - operand)), lowBits), lowBits));
  }

  void check(Instruction& instruction, const Assumption& assumption) {
    switch (assumption.kind) {
      case Assumption::Kind::SameOutcome: return checkComparison(cast<ICmpInst>(instruction));
      case Assumption::Kind::Picks: return checkPick(instruction, assumption.operand);
      case Assumption::Kind::NotBelow: return checkNotBelow(cast<IntrinsicInst>(instruction));
      case Assumption::Kind::SameQuotient: return checkQuotient(instruction);
      case Assumption::Kind::LowBitsKept: return checkLowBits(instruction, assumption.operand);
      case Assumption::Kind::NoWrap: rangeOf(instruction.getOperand(0), isa<SExtInst>(instruction));
    }
  }

  const ShapeAnalysis& shapes_;
  IRBuilder<>& builder_;
  Recomputer firstItem_;
  Value* holds_ = builder_.getTrue();
};

}  // namespace

Value* checkAssumptions(const ShapeAnalysis& shapes, Function& gangFunction, IRBuilder<>& builder) {
  return Checker(shapes, gangFunction, builder).checkAll();
}

}  // namespace lockstep
