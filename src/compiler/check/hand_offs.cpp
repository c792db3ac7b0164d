#include "compiler/check/hand_offs.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

namespace lockstep {

using namespace llvm;

namespace {

using Instructions = DenseSet<const Instruction*>;

enum class Side : bool { Before, After };

/// All that may run on one side of an instruction for which `isStart` holds.
Instructions reach(const Function& item, Side side, function_ref<bool(const Instruction&)> isStart) {
  Instructions reached;
  SmallVector<const Instruction*> pending;
  for (const Instruction& instruction : instructions(item)) {
    if (isStart(instruction)) pending.push_back(&instruction);
  }
  const auto add = [&](const Instruction* instruction) {
    if (reached.insert(instruction).second) pending.push_back(instruction);
  };
  while (!pending.empty()) {
    const Instruction* from = pending.pop_back_val();
    if (const Instruction* next = side == Side::After ? from->getNextNode() : from->getPrevNode()) {
      add(next);
    } else if (side == Side::After) {
      for (const BasicBlock* block : successors(from->getParent())) add(&block->front());
    } else {
      for (const BasicBlock* block : predecessors(from->getParent())) add(&block->back());
    }
  }
  return reached;
}

AtomicOrdering orderOf(const Instruction& atomic) {
  if (const auto* load = dyn_cast<LoadInst>(&atomic)) return load->getOrdering();
  if (const auto* store = dyn_cast<StoreInst>(&atomic)) return store->getOrdering();
  if (const auto* update = dyn_cast<AtomicRMWInst>(&atomic)) return update->getOrdering();
  return cast<AtomicCmpXchgInst>(atomic).getMergedOrdering();
}

bool isAtomicAccess(const Instruction& instruction) {
  return instruction.isAtomic() && !isa<FenceInst>(instruction);
}

/// Those that name a single thread only keep the compiler from moving accesses across a barrier.
bool isFence(const Instruction& instruction) {
  const auto* fence = dyn_cast<FenceInst>(&instruction);
  return fence != nullptr && fence->getSyncScopeID() != SyncScope::SingleThread;
}

}  // namespace

HandOffs::HandOffs(const Function& item) {
  if (none_of(instructions(item), isAtomicAccess)) return;
  // Programs written for GPUs fence only on the side that releases, so any fence lets an atomic acquire.
  const Instructions afterFence = reach(item, Side::After, isFence);
  beforeRelease = reach(item, Side::Before, [&](const Instruction& atomic) {
    return isAtomicAccess(atomic) && !isa<LoadInst>(atomic) &&
           (isReleaseOrStronger(orderOf(atomic)) || afterFence.contains(&atomic));
  });
  afterAcquire = reach(item, Side::After, [&](const Instruction& atomic) {
    return isAtomicAccess(atomic) && !atomic.use_empty() &&
           (isAcquireOrStronger(orderOf(atomic)) || !afterFence.empty());
  });
}

}  // namespace lockstep
