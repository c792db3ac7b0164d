#include "compiler/passes/widen/widen_instruction.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/sub_group_calls.hpp"
#include "compiler/check/lane_calls.hpp"
#include "compiler/passes/guard_divisions.hpp"
#include "compiler/passes/widen/shuffles.hpp"
#include "compiler/passes/widen/widen_effects.hpp"
#include "compiler/passes/widen/widen_sub_groups.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Widens an instruction without effects. It is computed for inactive items as well, so it must not trap on them.
class PureWidener {
 public:
  PureWidener(Instruction& instruction, const Mask& mask, GangValues& values)
      : instruction_(instruction), mask_(mask), values_(values), builder_(values.builder()) {}

  Value* scalarCopy(unsigned item) {
    SmallVector<Value*, 4> operands;
    for (Value* operand : instruction_.operand_values()) operands.push_back(values_.scalar(operand, item));
    Instruction* copy = withOperands(operands, instruction_.getType());
    if (mayStandForUnusedValue()) {
      // The flags speak of the items that use the value. `nsw` stays because loops need it to step addresses, and a
      // base that overflows only yields an address that is never used.
      const bool noSignedWrap = isa<OverflowingBinaryOperator>(copy) && copy->hasNoSignedWrap();
      dropAssertions(*copy);
      if (noSignedWrap) copy->setHasNoSignedWrap();
    }
    // The first item of a segment may lie outside the object that the others use.
    if (auto* address = dyn_cast<GetElementPtrInst>(copy)) address->setNoWrapFlags(GEPNoWrapFlags::none());
    return builder_.Insert(copy);
  }

  Value* vectorCopy(unsigned part) {
    const auto hasVectorType = [](const Value* operand) {
      return fitsInLane(*operand->getType()) || operand->getType()->isIntegerTy(1);
    };
    if (all_of(instruction_.operand_values(), hasVectorType)) {
      if (Value* widened = isa<CallInst>(instruction_) ? vectorCall(part) : vectorOperation(part)) return widened;
    }
    Value* lanes = PoisonValue::get(values_.vectorOf(instruction_.getType()));
    for (unsigned lane = 0; lane < values_.gang().lanes; ++lane) {
      lanes = builder_.CreateInsertElement(lanes, scalarCopy(part | lane), lane);
    }
    return lanes;
  }

 private:
  /// Other items' values are derived from a scalar copy. Even in a full gang its own item may have no use for it, since
  /// LLVM hoists instructions out of their conditions with their flags.
  [[nodiscard]] bool mayStandForUnusedValue() const {
    return !mask_.isFull() ||
           (values_.shapes().dependence(&instruction_) != 0 && instruction_.hasPoisonGeneratingAnnotations() &&
            !programUndefinedIfPoison(&instruction_));
  }

  static void dropAssertions(Instruction& copy) {
    const FastMathFlags relaxations = isa<FPMathOperator>(copy) ? copy.getFastMathFlags() : FastMathFlags();
    copy.dropPoisonGeneratingAnnotations();
    copy.dropUBImplyingAttrsAndMetadata();
    if (relaxations.any()) copy.copyFastMathFlags(relaxations);
  }

  Instruction* withOperands(MutableArrayRef<Value*> operands, Type* type) {
    if (instruction_.isIntDivRem() && !mask_.isFull()) {
      operands[1] = safeDivisor(builder_, instruction_.getOpcode(), operands[0], operands[1]);
    }
    // The shapes take a disjoint `or` for a sum, and inactive items have to follow them.
    if (const auto* disjoint = dyn_cast<PossiblyDisjointInst>(&instruction_);
        disjoint != nullptr && disjoint->isDisjoint() && values_.shapes().shape(disjoint).affineBits() != 0) {
      BinaryOperator* sum = BinaryOperator::CreateAdd(operands[0], operands[1]);
      sum->setHasNoSignedWrap();
      return sum;
    }
    // Likewise they take `zext nneg` for a sign extension, unless it is a marked index.
    if (isa<ZExtInst>(instruction_) && instruction_.hasNonNeg() && !instruction_.hasMetadata(kIndexMetadata) &&
        values_.shapes().shape(&instruction_).affineBits() != 0) {
      return new SExtInst(operands[0], type);
    }
    Instruction* copy = instruction_.clone();
    copy->mutateType(type);
    for (const auto [index, operand] : enumerate(operands)) copy->setOperand(index, operand);
    return copy;
  }

  Value* vectorOperation(unsigned part) {
    SmallVector<Value*, 4> operands;
    for (const Use& use : instruction_.operands()) {
      const bool takesScalar =
          isa<GetElementPtrInst>(instruction_) || (isa<SelectInst>(instruction_) && use.getOperandNo() == 0);
      const bool shared = (values_.shapes().dependence(use) & values_.gang().laneBits()) == 0;
      operands.push_back(values_.get(use, part, !takesScalar || !shared));
    }
    Type* type = values_.vectorOf(instruction_.getType());
    const auto isVector = [](const Value* operand) { return operand->getType()->isVectorTy(); };
    if (none_of(operands, isVector)) operands[0] = values_.vector(instruction_.getOperand(0), part);
    if (instruction_.isIntDivRem() && !isa<Constant>(operands[1]) && type->getScalarSizeInBits() <= 32) {
      return divideAsFloats(operands[0], operands[1]);
    }
    Instruction* copy = withOperands(operands, type);
    dropAssertions(*copy);
    copy->setMetadata(LLVMContext::MD_prof, nullptr);
    return builder_.Insert(copy);
  }

  /// No vector unit divides integers. A floating-point quotient with more than twice as many bits as needed to tell
  /// it from the next integer truncates to the exact one.
  Value* divideAsFloats(Value* dividend, Value* divisor) {
    const unsigned opcode = instruction_.getOpcode();
    const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
    Type* type = dividend->getType();
    Type* real = values_.vectorOf(type->getScalarSizeInBits() <= 16 ? builder_.getFloatTy() : builder_.getDoubleTy());
    const auto toReal = [&](Value* value) {
      return isSigned ? builder_.CreateSIToFP(value, real) : builder_.CreateUIToFP(value, real);
    };
    Value* ratio = builder_.CreateFDiv(toReal(dividend), toReal(divisor));
    Value* quotient = isSigned ? builder_.CreateFPToSI(ratio, type) : builder_.CreateFPToUI(ratio, type);
    if (opcode == Instruction::SDiv || opcode == Instruction::UDiv) return quotient;
    return builder_.CreateSub(dividend, builder_.CreateMul(quotient, divisor));
  }

  Value* vectorCall(unsigned part) {
    auto& call = cast<CallInst>(instruction_);
    if (const StringRef name = call.getCalledOperand()->getName(); isVectorPrimitive(name)) {
      return callVectorPrimitive(
          builder_, name, map_to_vector(call.args(), [&](Value* argument) { return values_.vector(argument, part); }));
    }
    const Intrinsic::ID id = call.getIntrinsicID();
    if (!isTriviallyVectorizable(id)) return nullptr;
    SmallVector<Value*, 4> arguments;
    for (const auto [index, argument] : enumerate(call.args())) {
      arguments.push_back(values_.get(argument, part, !isVectorIntrinsicWithScalarOpAtArg(id, index, nullptr)));
    }
    return builder_.CreateIntrinsic(values_.vectorOf(call.getType()), id, arguments,
                                    isa<FPMathOperator>(call) ? &call : nullptr);
  }

  Instruction& instruction_;
  const Mask& mask_;
  GangValues& values_;
  IRBuilder<>& builder_;
};

bool hasNoEffectOnGang(const Instruction& instruction) {
  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  if (intrinsic == nullptr) return false;
  return intrinsic->getType()->isVoidTy() &&
         (intrinsic->isAssumeLikeIntrinsic() || intrinsic->getIntrinsicID() == Intrinsic::prefetch);
}

}  // namespace

void widenInstruction(Instruction& instruction, const Mask& mask, GangValues& values, MemoryWidener& memory) {
  if (hasNoEffectOnGang(instruction)) return;
  const auto assumed = values.shapes().assumptions().find(&instruction);
  if (assumed != values.shapes().assumptions().end() && assumed->second.kind == Assumption::Kind::Picks) {
    Value* picked = instruction.getOperand(assumed->second.operand);
    values.define(instruction, [&](unsigned item, bool asVector) { return values.get(picked, item, asVector); });
  } else if (isa<FenceInst>(instruction) || isCallTo(instruction, kBarrierPrimitive)) {
    values.builder().Insert(instruction.clone());
  } else if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
    widenAtomicUpdate(*update, mask, values);
  } else if (isSubGroupCall(instruction)) {
    widenSubGroupCall(cast<CallInst>(instruction), mask, values);
  } else if (isLaneCall(instruction)) {
    widenLaneCall(cast<CallInst>(instruction), mask, values);
  } else if (isPure(instruction)) {
    PureWidener widener(instruction, mask, values);
    values.define(instruction, [&](unsigned item, bool asVector) {
      return asVector ? widener.vectorCopy(item) : widener.scalarCopy(item);
    });
  } else if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()) {
    memory.widen(instruction, mask);
  } else {
    serialize(instruction, mask, values);
  }
}

}  // namespace lockstep
