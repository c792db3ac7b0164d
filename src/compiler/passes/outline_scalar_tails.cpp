#include "compiler/passes/outline_scalar_tails.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

#include "compiler/analysis/waiting_loops.hpp"
#include "compiler/passes/debug_info.hpp"
#include "compiler/passes/split_vectors.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr size_t kFewestBlocks = 16;

bool isVectorWork(const Instruction& instruction) {
  return isa<BinaryOperator, IntrinsicInst>(instruction) && isWideVector(*instruction.getType());
}

/// Primitives are lowered in the item function only.
bool hasToStay(const Instruction& instruction) {
  const bool isPrimitive = isa<CallInst>(instruction) && !isa<IntrinsicInst>(instruction);
  return isVectorWork(instruction) || isPrimitive;
}

/// The blocks of one iteration that follow `head`, if they can all move.
SmallVector<BasicBlock*> tailAfter(BasicBlock& head, const Loop& loop, const DominatorTree& dominators) {
  SmallVector<BasicBlock*> blocks;
  dominators.getDescendants(&head, blocks);
  erase_if(blocks,
           [&](const BasicBlock* block) { return block == &head || !loop.contains(block) || loop.isLoopLatch(block); });
  const bool moves = none_of(blocks, [](const BasicBlock* block) { return any_of(*block, hasToStay); });
  return moves && blocks.size() >= kFewestBlocks ? blocks : SmallVector<BasicBlock*>();
}

}  // namespace

void outlineScalarTails(Function& item, LlvmPasses& passes) {
  // A wait for another item has to stay where the choice of gang sees it.
  if (mayWaitForOtherItems(item)) return;
  passes.run(item, "loop-simplify");
  const DominatorTree dominators(item);
  const LoopInfo loops(dominators);
  SmallVector<std::pair<BasicBlock*, SmallVector<BasicBlock*>>> found;
  for (BasicBlock& head : item) {
    const Loop* loop = loops.getLoopFor(&head);
    if (loop == nullptr || none_of(head, isVectorWork)) continue;
    if (SmallVector<BasicBlock*> blocks = tailAfter(head, *loop, dominators); !blocks.empty())
      found.emplace_back(&head, std::move(blocks));
  }
  for (auto& [head, blocks] : found) {
    const auto last = std::find_if(head->rbegin(), head->rend(), hasToStay);
    blocks.insert(blocks.begin(), head->splitBasicBlock(last->getNextNode()));
    CodeExtractor extractor(blocks);
    Function* tail = extractWithLines(extractor, blocks, CodeExtractorAnalysisCache(item));
    if (tail != nullptr) cast<CallInst>(tail->user_back())->setIsNoInline();
  }
}

}  // namespace lockstep
