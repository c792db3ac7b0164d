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

/// The blocks from the header to the loop's last one, with those in between that leave it for good.
SmallVector<BasicBlock*> bodyInSource(const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> body;
  BasicBlock* header = loop.getHeader();
  for (BasicBlock& block : make_range(header->getIterator(), header->getParent()->end())) {
    if (dominators.isReachableFromEntry(&block) && dominators.dominates(header, &block)) body.push_back(&block);
  }
  while (!loop.contains(body.back())) body.pop_back();
  return body;
}

void addWayBack(BasicBlock& block, BasicBlock& header) {
  BasicBlock* rest = block.splitBasicBlock(block.getTerminator());
  block.getTerminator()->eraseFromParent();
  IRBuilder<> builder(&block);
  builder.CreateCondBr(builder.CreateIsNull(createBallot(builder, builder.getFalse())), rest, &header);
  for (PHINode& phi : header.phis()) phi.addIncoming(&phi, &block);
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
    for (BasicBlock* block : callers) {
      if (!loop->contains(block)) waysBack[block] = loop->getHeader();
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
