#include "compiler/analysis/waiting_loops.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/loop_steps.hpp"

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

/// The reads of shared memory in the loop that any of its branches depends on.
SmallVector<Instruction*> decidingReads(const Loop& loop) {
  SmallVector<Instruction*> reads;
  SmallVector<Value*> pending;
  for (BasicBlock* block : loop.blocks()) pending.push_back(block->getTerminator());
  for (SmallPtrSet<Value*, 32> seen; !pending.empty();) {
    auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (instruction == nullptr || !loop.contains(instruction) || !seen.insert(instruction).second) continue;
    if (sharedAddress(*instruction) != nullptr) {
      reads.push_back(instruction);
    } else {
      append_range(pending, instruction->operand_values());
    }
  }
  return reads;
}

/// A swap that expects just what was last seen there fails only if another item has made progress.
bool expectsWhatItSaw(const AtomicCmpXchgInst& swap, const Loop& loop) {
  const Value* expected = swap.getCompareOperand();
  while (isa<BitCastInst>(expected)) expected = cast<BitCastInst>(expected)->getOperand(0);
  return isa<PHINode, LoadInst>(expected) && !loop.isLoopInvariant(expected);
}

/// A counter hands out work and does not wait, unless the loop also takes its steps back, as a semaphore does.
bool onlyCounts(const Instruction& read, const Loop& loop) {
  const auto adds = [](const User* user) {
    const auto* update = dyn_cast<AtomicRMWInst>(user);
    const bool isSum = update != nullptr && update->getOperation() == AtomicRMWInst::Add;
    return isSum && !match(update->getValOperand(), m_NonPositive());
  };
  const auto takesBack = [&](const User* user) {
    return isa<AtomicRMWInst>(user) && loop.contains(cast<Instruction>(user)) && !adds(user);
  };
  return adds(&read) && none_of(read.getOperand(0)->users(), takesBack);
}

/// Whether a counter ends the loop, whatever other items do.
bool isCounted(const Loop& loop) {
  const BasicBlock* latch = loop.getLoopLatch();
  const ICmpInst* test = latch != nullptr && loop.isLoopExiting(latch) ? loop.getLatchCmpInst() : nullptr;
  if (test == nullptr) return false;
  // Another item cannot change what a plain load reads, short of a data race.
  const Value* bound = test->getOperand(1);
  if (const auto* load = dyn_cast<LoadInst>(bound); load != nullptr && load->isSimple())
    bound = load->getPointerOperand();
  if (!loop.isLoopInvariant(bound)) return false;
  return stepPerIteration(test->getOperand(0), loop).value_or(0) != 0;
}

/// Whether the value follows from nothing that the loop carries along or reads from other work-items.
bool isSameEachTime(const Value* value, const Loop& loop) {
  SmallPtrSet<const Value*, 16> seen;
  for (SmallVector<const Value*> pending{value}; !pending.empty();) {
    const auto* instruction = dyn_cast<Instruction>(pending.pop_back_val());
    if (instruction == nullptr || !loop.contains(instruction) || !seen.insert(instruction).second) continue;
    if (instruction->isAtomic() || (isa<PHINode>(instruction) && instruction->getParent() == loop.getHeader()))
      return false;
    append_range(pending, instruction->operand_values());
  }
  return true;
}

bool mayPoll(Instruction& read, const Loop& loop) {
  return !isCounted(loop) && !onlyCounts(read, loop) && stepPerIteration(sharedAddress(read), loop) == 0;
}

}  // namespace

Value* sharedAddress(Instruction& instruction) {
  if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction)) return instruction.getOperand(0);
  return instruction.isAtomic() || instruction.isVolatile() ? getLoadStorePointerOperand(&instruction) : nullptr;
}

bool isRetryLoop(const Loop& loop) {
  const BasicBlock* exiting = loop.getExitingBlock();
  if (!loop.isInnermost() || exiting == nullptr || loop.getNumBlocks() > 1) return false;
  const auto isRetriedSwap = [&](const Instruction* read) {
    const auto* swap = dyn_cast<AtomicCmpXchgInst>(read);
    return swap != nullptr && loop.isLoopInvariant(swap->getPointerOperand()) && expectsWhatItSaw(*swap, loop);
  };
  const auto needsOthers = [](const Instruction& instruction) {
    return isa<CallInst>(instruction) && !isPure(instruction);
  };
  return any_of(decidingReads(loop), isRetriedSwap) && none_of(*exiting, needsOthers);
}

bool mayWaitForOtherItems(Function& item) {
  return findWaitForOtherItems(item) != nullptr;
}

const Instruction* findWaitForOtherItems(Function& item) {
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    for (Instruction* read : decidingReads(*loop)) {
      if (mayPoll(*read, *loop)) return read;
    }
  }
  return nullptr;
}

SmallVector<Instruction*> atomicPolls(const Loop& loop) {
  SmallVector<Instruction*> reads = decidingReads(loop);
  const auto retries = [&](const Instruction* read) {
    return isa<AtomicCmpXchgInst>(read) && expectsWhatItSaw(*cast<AtomicCmpXchgInst>(read), loop);
  };
  if (any_of(reads, retries) || isCounted(loop)) return {};
  erase_if(reads, [&](Instruction* read) {
    // A load changes nothing, so only an address that is known to move on shows that it does not wait.
    const Value* address = sharedAddress(*read);
    const bool mayRepeat =
        isa<LoadInst>(read) ? stepPerIteration(address, loop).value_or(0) == 0 : isSameEachTime(address, loop);
    return !read->isAtomic() || onlyCounts(*read, loop) || !mayRepeat;
  });
  return reads;
}

}  // namespace lockstep
