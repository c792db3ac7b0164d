#include "compiler/passes/lower_halves.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/passes/half_conversions.hpp"

namespace lockstep {

using namespace llvm;

namespace {

bool isHalf(const Value* value) {
  return value->getType()->getScalarType()->isHalfTy();
}

bool involvesHalves(const Instruction& instruction) {
  return isHalf(&instruction) || any_of(instruction.operand_values(), isHalf);
}

/// The back end would make the same loop, but too late for its arithmetic to be lowered.
void expandToRetryLoop(AtomicRMWInst& update) {
  BasicBlock* before = update.getParent();
  BasicBlock* loop = before->splitBasicBlock(&update);
  BasicBlock* after = loop->splitBasicBlock(&update);
  IRBuilder<> builder(before->getTerminator());
  Type* bits = builder.getInt16Ty();
  LoadInst* first = builder.CreateAlignedLoad(bits, update.getPointerOperand(), update.getAlign());
  first->setAtomic(AtomicOrdering::Monotonic);

  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  PHINode* expected = builder.CreatePHI(bits, 2);
  Value* old = builder.CreateBitCast(expected, update.getType());
  Value* updated = buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  Value* outcome = builder.CreateAtomicCmpXchg(
      update.getPointerOperand(), expected, builder.CreateBitCast(updated, bits), update.getAlign(),
      update.getOrdering(), AtomicCmpXchgInst::getStrongestFailureOrdering(update.getOrdering()));
  expected->addIncoming(first, before);
  expected->addIncoming(builder.CreateExtractValue(outcome, 0), loop);
  builder.CreateCondBr(builder.CreateExtractValue(outcome, 1), after, loop);
  update.replaceAllUsesWith(old);
  update.eraseFromParent();
}

class HalfLowering {
 public:
  HalfLowering(Function& function, bool hasConversions)
      : function_(function), hasConversions_(hasConversions), builder_(function.getContext()) {}

  void run() {
    SmallVector<Instruction*> work;
    for (BasicBlock* block : ReversePostOrderTraversal(&function_)) {
      append_range(work, make_pointer_range(make_filter_range(*block, involvesHalves)));
    }
    for (Instruction* instruction : work) lower(*instruction);
    for (auto [phi, lowered] : phis_) {
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks())) lowered->addIncoming(bitsOf(value), block);
    }
    SmallVector<WeakTrackingVH> unused;
    for (const auto& [original, replacement] : replaced_) {
      original->replaceAllUsesWith(replacement);
      original->eraseFromParent();
      unused.push_back(replacement);
    }
    RecursivelyDeleteTriviallyDeadInstructionsPermissive(unused);
  }

 private:
  Type* bitsType(const Value* value) { return value->getType()->getWithNewType(builder_.getInt16Ty()); }
  Type* halfType(const Value* value) { return value->getType()->getWithNewType(builder_.getHalfTy()); }
  Type* floatType(const Value* value) { return value->getType()->getWithNewType(builder_.getFloatTy()); }

  /// Each form of a value is made once, next to the value, which keeps those of invariants out of loops.
  void placeAfter(Value* value) {
    auto* instruction = dyn_cast<Instruction>(value);
    builder_.SetInsertPoint(instruction != nullptr ? *instruction->getInsertionPointAfterDef()
                                                   : function_.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  }

  Value* bitsOf(Value* half) {
    Value*& bits = bits_[half];
    if (bits == nullptr) {
      const IRBuilderBase::InsertPointGuard guard(builder_);
      placeAfter(half);
      bits = builder_.CreateBitCast(half, bitsType(half));
    }
    return bits;
  }

  Value* floatOf(Value* half) {
    Value*& wide = floats_[half];
    if (wide == nullptr) {
      Value* bits = bitsOf(half);
      const IRBuilderBase::InsertPointGuard guard(builder_);
      placeAfter(bits);
      wide = hasConversions_ ? builder_.CreateFPExt(builder_.CreateBitCast(bits, half->getType()), floatType(half))
                             : floatFromHalfBits(builder_, bits);
    }
    return wide;
  }

  Value* round(Value* wide) {
    if (!hasConversions_) return nearestHalfBits(builder_, wide);
    return builder_.CreateBitCast(builder_.CreateFPTrunc(wide, halfType(wide)), bitsType(wide));
  }

  void lower(Instruction& instruction) {
    builder_.SetInsertPoint(&instruction);
    Value* result = lowered(instruction);
    if (result == nullptr) return;
    if (isHalf(&instruction)) {
      bits_[&instruction] = result;
      // For the calls and aggregates, which only pass halves on.
      placeAfter(result);
      result = builder_.CreateBitCast(result, instruction.getType());
    }
    replaced_.emplace_back(&instruction, result);
  }

  /// The instruction's result, as bits if it is a half, or null if the instruction stays.
  Value* lowered(Instruction& instruction) {
    Value* first = instruction.getNumOperands() > 0 ? instruction.getOperand(0) : nullptr;
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      return phis_.emplace_back(phi, builder_.CreatePHI(bitsType(phi), phi->getNumIncomingValues())).second;
    }
    if (isa<SelectInst, ShuffleVectorInst, InsertElementInst, ExtractElementInst, FreezeInst, LoadInst, StoreInst>(
            instruction)) {
      return onBits(instruction);
    }
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction)) return loweredCall(*call);
    if (auto* conversion = dyn_cast<CastInst>(&instruction)) return loweredCast(*conversion);
    if (auto* test = dyn_cast<FCmpInst>(&instruction)) {
      Value* left = floatOf(first);
      return builder_.CreateFCmp(test->getPredicate(), left, floatOf(test->getOperand(1)));
    }
    // A float has more than twice the digits, so rounding its sums, products and quotients again does no harm.
    if (auto* operation = dyn_cast<BinaryOperator>(&instruction)) {
      Value* left = floatOf(first);
      return round(builder_.CreateBinOp(operation->getOpcode(), left, floatOf(operation->getOperand(1))));
    }
    return isa<UnaryOperator>(instruction) ? builder_.CreateXor(bitsOf(first), kSign) : nullptr;
  }

  Value* onBits(Instruction& instruction) {
    Instruction* copy = instruction.clone();
    copy->clearSubclassOptionalData();
    copy->dropPoisonGeneratingMetadata();
    if (isHalf(copy)) copy->mutateType(bitsType(copy));
    for (Use& operand : copy->operands()) {
      if (isHalf(operand)) operand = bitsOf(operand);
    }
    return builder_.Insert(copy);
  }

  Value* loweredCast(CastInst& conversion) {
    Value* source = conversion.getOperand(0);
    Type* type = conversion.getType();
    if (isa<BitCastInst>(conversion)) {
      return builder_.CreateBitCast(isHalf(source) ? bitsOf(source) : source,
                                    isHalf(&conversion) ? bitsType(&conversion) : type);
    }
    if (isHalf(source)) return builder_.CreateCast(conversion.getOpcode(), floatOf(source), type);
    if (source->getType()->getScalarType()->isDoubleTy()) return round(doubleToOddFloat(builder_, source));
    // An integer that a float does not hold exactly is far beyond the largest half.
    return round(builder_.CreateCast(conversion.getOpcode(), source, floatType(source)));
  }

  Value* loweredCall(IntrinsicInst& call) {
    const Intrinsic::ID id = call.getIntrinsicID();
    if (id == Intrinsic::fabs || id == Intrinsic::copysign) {
      Value* magnitude = builder_.CreateAnd(bitsOf(call.getArgOperand(0)), kSign - 1);
      if (id == Intrinsic::fabs) return magnitude;
      return builder_.CreateOr(magnitude, builder_.CreateAnd(bitsOf(call.getArgOperand(1)), kSign));
    }
    if (!isTriviallyVectorizable(id) && !Intrinsic::getBaseName(id).starts_with("llvm.vector.reduce")) return nullptr;

    SmallVector<Value*, 3> operands;
    for (Value* operand : call.args()) operands.push_back(isHalf(operand) ? floatOf(operand) : operand);
    if (id == Intrinsic::fma) {
      return round(sumToOddFloat(builder_, builder_.CreateFMul(operands[0], operands[1]), operands[2]));
    }
    if (id == Intrinsic::is_fpclass) operands[0] = inSameClass(operands[0]);
    if (!isHalf(&call)) return builder_.CreateIntrinsic(call.getType(), id, operands);
    Value* wide = builder_.CreateIntrinsic(floatType(&call), id, operands);
    if (is_contained(kExactIntrinsics, id)) floats_[&call] = wide;
    return round(wide);
  }

  /// Gives a subnormal float in place of one that is subnormal as a half.
  Value* inSameClass(Value* wide) {
    Type* type = wide->getType();
    Value* isTiny =
        builder_.CreateFCmpOLT(builder_.CreateUnaryIntrinsic(Intrinsic::fabs, wide), ConstantFP::get(type, 0x1p-14));
    Value* isNonzero = builder_.CreateFCmpONE(wide, ConstantFP::getZero(type));
    Value* subnormal = builder_.CreateCopySign(ConstantFP::get(type, 0x1p-140), wide);
    return builder_.CreateSelect(builder_.CreateAnd(isTiny, isNonzero), subnormal, wide);
  }

  static constexpr uint64_t kSign = 0x8000;
  /// Their results need no rounding.
  static constexpr std::array kExactIntrinsics{Intrinsic::minnum, Intrinsic::maxnum, Intrinsic::floor,
                                               Intrinsic::ceil,   Intrinsic::trunc,  Intrinsic::roundeven};

  Function& function_;
  bool hasConversions_;
  IRBuilder<> builder_;
  DenseMap<Value*, Value*> bits_;
  DenseMap<Value*, Value*> floats_;
  SmallVector<std::pair<PHINode*, PHINode*>> phis_;
  SmallVector<std::pair<Instruction*, WeakTrackingVH>> replaced_;
};

}  // namespace

void lowerHalves(Function& function, bool hasConversions) {
  if (none_of(instructions(function), involvesHalves)) return;
  removeUnreachableBlocks(function);
  SmallVector<AtomicRMWInst*> updates;
  for (Instruction& instruction : instructions(function)) {
    if (isa<AtomicRMWInst>(instruction) && isHalf(&instruction)) updates.push_back(cast<AtomicRMWInst>(&instruction));
  }
  for (AtomicRMWInst* update : updates) expandToRetryLoop(*update);
  HalfLowering(function, hasConversions).run();
}

}  // namespace lockstep
