#include "compiler/targets/nvptx/gpu_atomics.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>

#include "compiler/address_spaces.hpp"

namespace lockstep {

using namespace llvm;

namespace {

SyncScope::ID scopeOf(LLVMContext& context, bool withinBlock) {
  return context.getOrInsertSyncScopeID(withinBlock ? "block" : "device");
}

/// builtins/fences.h gives the meaning of the fences that name a single thread.
void lowerFence(FenceInst& fence) {
  const bool singleThread = fence.getSyncScopeID() == SyncScope::SingleThread;
  if (singleThread && fence.getOrdering() == AtomicOrdering::SequentiallyConsistent) return;
  fence.setSyncScopeID(scopeOf(fence.getContext(), singleThread));
}

template <class Access>
void fenceAround(Access& access, AtomicOrdering order) {
  const SyncScope::ID scope = scopeOf(access.getContext(), access.getPointerAddressSpace() == kLocalSpace);
  access.setSyncScopeID(scope);
  if (isReleaseOrStronger(order)) {
    const bool total = order == AtomicOrdering::SequentiallyConsistent;
    IRBuilder<>(&access).CreateFence(total ? order : AtomicOrdering::Release, scope);
  }
  if (isAcquireOrStronger(order) && !isa<StoreInst>(access)) {
    IRBuilder<>(access.getNextNode()).CreateFence(AtomicOrdering::Acquire, scope);
  }
}

template <class Access>
void relax(Access& access) {
  fenceAround(access, access.getOrdering());
  access.setOrdering(AtomicOrdering::Monotonic);
}

/// There is an instruction for the sum, but the difference would take a loop.
void addInsteadOfSubtracting(AtomicRMWInst& update) {
  if (update.getOperation() != AtomicRMWInst::FSub) return;
  update.setOperation(AtomicRMWInst::FAdd);
  update.setOperand(1, IRBuilder<>(&update).CreateFNeg(update.getValOperand()));
}

}  // namespace

void lowerGpuAtomics(Function& function) {
  SmallVector<Instruction*> atomics;
  for (Instruction& instruction : instructions(function)) {
    if (instruction.isAtomic()) atomics.push_back(&instruction);
  }
  for (Instruction* atomic : atomics) {
    if (auto* fence = dyn_cast<FenceInst>(atomic)) {
      lowerFence(*fence);
    } else if (auto* load = dyn_cast<LoadInst>(atomic)) {
      relax(*load);
    } else if (auto* store = dyn_cast<StoreInst>(atomic)) {
      relax(*store);
    } else if (auto* update = dyn_cast<AtomicRMWInst>(atomic)) {
      addInsteadOfSubtracting(*update);
      relax(*update);
    } else {
      auto& swap = cast<AtomicCmpXchgInst>(*atomic);
      fenceAround(swap, swap.getMergedOrdering());
      swap.setSuccessOrdering(AtomicOrdering::Monotonic);
      swap.setFailureOrdering(AtomicOrdering::Monotonic);
    }
  }
}

}  // namespace lockstep
