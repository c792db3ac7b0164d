#include "compiler/targets/nvptx/gpu_sub_groups.hpp"

#include <llvm/Analysis/PostDominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>

#include "builtins/lane_operations.h"
#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/shape_analysis.hpp"
#include "compiler/analysis/sub_group_calls.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Value* wholeWarp(LLVMContext& context) {
  return Constant::getAllOnesValue(Type::getInt32Ty(context));
}

Value* vote(IRBuilder<>& builder, Value* threads, Value* predicate) {
  return builder.CreateIntrinsic(Intrinsic::nvvm_vote_ballot_sync, {threads, predicate});
}

/// The threads that run each block together, in a function whose branches and loops are nested.
class ThreadMasks {
 public:
  explicit ThreadMasks(Function& item) : dominators_(item), postDominators_(item), loops_(dominators_) {}

  Value* of(BasicBlock* block) {
    if (Value* known = masks_.lookup(block)) return known;
    Value* mask = compute(block);
    return masks_[block] = mask;
  }

 private:
  Value* compute(BasicBlock* block) {
    if (block->isEntryBlock()) return wholeWarp(block->getContext());
    IRBuilder<> builder(block, block->getFirstInsertionPt());
    if (loops_.isLoopHeader(block)) {
      PHINode* mask = builder.CreatePHI(builder.getInt32Ty(), 2);
      masks_[block] = mask;
      for (BasicBlock* from : predecessors(block)) mask->addIncoming(along(from, block), from);
      return mask;
    }
    BasicBlock* fork = dominators_.getNode(block)->getIDom()->getBlock();
    for (const Loop* loop = loops_.getLoopFor(fork); loop != nullptr && !loop->contains(block);
         loop = loops_.getLoopFor(fork)) {
      fork = loop->getLoopPreheader();
    }
    if (postDominators_.dominates(block, fork)) return of(fork);
    if (block->getSinglePredecessor() == fork) return along(fork, block);
    // Only a loop without an end leaves control flow that is not nested.
    return builder.CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  }

  Value* along(BasicBlock* from, const BasicBlock* to) {
    Value* before = of(from);
    auto* branch = cast<BranchInst>(from->getTerminator());
    if (branch->isUnconditional()) return before;
    IRBuilder<> builder(branch);
    branch->setCondition(builder.CreateFreeze(branch->getCondition()));
    Value* condition = branch->getCondition();
    return vote(builder, before, branch->getSuccessor(0) == to ? condition : builder.CreateNot(condition));
  }

  DominatorTree dominators_;
  PostDominatorTree postDominators_;
  LoopInfo loops_;
  DenseMap<const BasicBlock*, Value*> masks_;
};

bool gathersSomeOnly(Function& item, LlvmPasses& passes) {
  if (callsTo(item, kGatherPrimitive).empty()) return false;
  normalizeControlFlow(item, passes);
  const ShapeAnalysis shapes(item);
  return any_of(callsTo(item, kGatherPrimitive),
                [&](const CallInst* call) { return shapes.flow().node(call->getParent()).maskBits != 0; });
}

Value* shuffle(IRBuilder<>& builder, Value* threads, Value* value, Value* lane) {
  constexpr unsigned kWordBits = 32;
  Type* type = value->getType();
  // The instruction takes the low bits of `lane`, and this is the highest that it may name.
  Value* last = builder.getInt32(kGpuSubGroupSize - 1);
  Value* result = Constant::getNullValue(type);
  for (unsigned shift = 0; shift < type->getIntegerBitWidth(); shift += kWordBits) {
    Value* word = builder.CreateZExtOrTrunc(builder.CreateLShr(value, shift), builder.getInt32Ty());
    word = builder.CreateIntrinsic(Intrinsic::nvvm_shfl_sync_idx_i32, {threads, word, lane, last});
    result = builder.CreateOr(builder.CreateShl(builder.CreateZExtOrTrunc(word, type), shift), result);
  }
  return result;
}

Intrinsic::ID reductionFor(unsigned operation) {
  switch (operation) {
    case kLaneAdd: return Intrinsic::nvvm_redux_sync_add;
    case kLaneMin: return Intrinsic::nvvm_redux_sync_min;
    case kLaneMax: return Intrinsic::nvvm_redux_sync_max;
    case kLaneUnsignedMin: return Intrinsic::nvvm_redux_sync_umin;
    case kLaneUnsignedMax: return Intrinsic::nvvm_redux_sync_umax;
    case kLaneAnd: return Intrinsic::nvvm_redux_sync_and;
    case kLaneOr: return Intrinsic::nvvm_redux_sync_or;
    default: return Intrinsic::nvvm_redux_sync_xor;
  }
}

Value* lower(CallInst& call, Value* threads) {
  IRBuilder<> builder(&call);
  switch (subGroupCallOf(call)) {
    case SubGroupCall::Barrier: return builder.CreateIntrinsic(Intrinsic::nvvm_bar_warp_sync, {threads});
    case SubGroupCall::Ballot: return vote(builder, threads, call.getArgOperand(0));
    case SubGroupCall::Shuffle: return shuffle(builder, threads, call.getArgOperand(0), call.getArgOperand(1));
    default:
      return builder.CreateIntrinsic(reductionFor(literalOperand(call, kLaneOperation)),
                                     {call.getArgOperand(kLaneValue), threads});
  }
}

}  // namespace

void lowerGpuSubGroups(Function& item, LlvmPasses& passes) {
  std::optional<ThreadMasks> masks;
  if (gathersSomeOnly(item, passes)) {
    passes.run(item, "mergereturn,structurizecfg,loop-simplify");
    masks.emplace(item);
  }
  for (CallInst* call : callsTo(item, kGatherPrimitive)) call->eraseFromParent();
  for (Instruction& instruction : make_early_inc_range(instructions(item))) {
    if (!isSubGroupCall(instruction)) continue;
    Value* threads = masks ? masks->of(instruction.getParent()) : wholeWarp(item.getContext());
    instruction.replaceAllUsesWith(lower(cast<CallInst>(instruction), threads));
    instruction.eraseFromParent();
  }
}

}  // namespace lockstep
