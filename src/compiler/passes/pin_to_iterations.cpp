#include "compiler/passes/pin_to_iterations.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/sub_group_calls.hpp"

namespace lockstep {

using namespace llvm;

namespace {

using Blocks = SmallPtrSet<const BasicBlock*, 8>;

/// For each function, the blocks that call `callee`, directly or not.
MapVector<Function*, Blocks> findCallers(Function& callee) {
  MapVector<Function*, Blocks> callers;
  for (SmallVector<Function*> pending{&callee}; !pending.empty();) {
    for (User* user : pending.pop_back_val()->users()) {
      auto* call = dyn_cast<CallInst>(user);
      if (call == nullptr) continue;
      if (!callers.contains(call->getFunction())) pending.push_back(call->getFunction());
      callers[call->getFunction()].insert(call->getParent());
    }
  }
  return callers;
}

/// The loop's blocks and those among them that leave it for good, up to its last one or to where its condition leads.
SmallVector<BasicBlock*> bodyInSource(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> body;
  BasicBlock* header = loop.getHeader();
  for (BasicBlock& block : make_range(header->getIterator(), header->getParent()->end())) {
    if (dominators.isReachableFromEntry(&block) && dominators.dominates(header, &block)) body.push_back(&block);
  }
  auto* end = find_if(reverse(body), [&](const BasicBlock* block) { return loop.contains(block); }).base();
  auto* after =
      std::find_if(end, body.end(), [&](BasicBlock* block) { return is_contained(successors(header), block); });
  body.erase(after != body.end() ? after : end, body.end());
  return body;
}

void addWayBack(BasicBlock& block, BasicBlock& header) {
  BasicBlock* rest = block.splitBasicBlock(block.getTerminator());
  block.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&block);
  builder.CreateCondBr(builder.CreateIsNull(createBallot(builder, builder.getFalse())), rest, &header);
}

void pin(Function& function, const Blocks& calling) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  MapVector<BasicBlock*, BasicBlock*> waysBack;
  SetVector<BasicBlock*> ends;
  // Inner loops come later, and take over their own blocks.
  for (const Loop* loop : loops.getLoopsInPreorder()) {
    SmallVector<BasicBlock*> callers = bodyInSource(*loop, dominators);
    erase_if(callers, [&](const BasicBlock* block) { return !calling.contains(block); });
    if (callers.empty()) continue;
    // A loop with phis has been optimized, as in SPIR-V, and what follows it may then stand anywhere.
    const bool isInSourceOrder = loop->getHeader()->phis().empty();
    for (BasicBlock* block : callers) {
      if (isInSourceOrder && !loop->contains(block)) waysBack[block] = loop->getHeader();
    }
    for (BasicBlock* block : loop->blocks()) {
      if (loop->isLoopLatch(block) || (loop->isLoopExiting(block) && block != loop->getHeader())) ends.insert(block);
    }
  }
  for (BasicBlock* block : ends) {
    IRBuilder<> builder(block->getTerminator());
    createGather(builder);
  }
  for (const auto& [block, header] : waysBack) addWayBack(*block, *header);
}

}  // namespace

void pinToIterations(Module& module) {
  Function* gather = module.getFunction(kGatherPrimitive);
  if (gather == nullptr) return;
  for (const auto& [function, blocks] : findCallers(*gather)) pin(*function, blocks);
}

}  // namespace lockstep
