#include "compiler/passes/cut_into_pieces.hpp"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/passes/debug_info.hpp"

namespace lockstep {

using namespace llvm;

namespace {

// In instructions. A call costs little beside so many.
constexpr size_t kLongestWhole = 16000;
constexpr size_t kPieceLength = 2000;
constexpr size_t kBlockLength = 1000;
constexpr size_t kInstructionsPerBlock = 4;

void splitLongBlocks(Function& function) {
  SmallVector<Instruction*> cuts;
  for (BasicBlock& block : function) {
    size_t length = 0;
    for (Instruction& instruction : block) {
      if (!isa<PHINode, AllocaInst>(instruction) && ++length % kBlockLength == 0) cuts.push_back(&instruction);
    }
  }
  for (Instruction* cut : reverse(cuts)) cut->getParent()->splitBasicBlock(cut);
}

/// The blocks that one block dominates are entered through that block alone, so they can become a function.
/// Inner subtrees come first.
SmallVector<BasicBlock*> rootsOfPieces(const DominatorTree& dominators) {
  DenseMap<const DomTreeNode*, size_t> lengths;
  SmallVector<BasicBlock*> roots;
  for (const DomTreeNode* node : post_order(dominators.getRootNode())) {
    const size_t length = lengths.lookup(node) + node->getBlock()->size() + kInstructionsPerBlock;
    if (length >= kPieceLength && node->getIDom() != nullptr) {
      roots.push_back(node->getBlock());
    } else {
      lengths[node->getIDom()] += length;
    }
  }
  return roots;
}

}  // namespace

void cutIntoPieces(Function& function) {
  if (function.getInstructionCount() <= kLongestWhole) return;
  removeUnreachableBlocks(function);
  splitLongBlocks(function);
  const CodeExtractorAnalysisCache cache(function);
  // One tree serves throughout: the call to a piece takes the place of the piece's root.
  const DominatorTree dominators(function);
  dominators.updateDFSNumbers();
  DenseMap<const BasicBlock*, const DomTreeNode*> places;
  for (const BasicBlock& block : function) places[&block] = dominators.getNode(&block);
  SmallVector<Instruction*> results;
  // The extractor puts new variables at the start of the function, and may take any old one into a piece.
  Instruction* endOfNew =
      new FreezeInst(ConstantInt::getFalse(function.getContext()), "", function.getEntryBlock().begin());
  for (BasicBlock* root : rootsOfPieces(dominators)) {
    const DomTreeNode* top = places.lookup(root);
    SetVector<BasicBlock*> blocks;
    blocks.insert(root);
    for (size_t index = 0; index < blocks.size(); ++index) {
      for (BasicBlock* next : successors(blocks[index])) {
        if (dominators.dominates(top, places.lookup_or(next, top))) blocks.insert(next);
      }
    }
    CodeExtractor extractor(blocks.getArrayRef(), nullptr, false, nullptr, nullptr, nullptr, false,
                            /*AllowAlloca=*/true);
    Function* piece = extractWithLines(extractor, blocks.getArrayRef(), cache);
    if (piece == nullptr) continue;
    BasicBlock* caller = cast<Instruction>(piece->user_back())->getParent();
    places[caller] = top;
    // The variables for the results travel with the call. Left behind, they would be passed through all outer pieces.
    while (&function.getEntryBlock().front() != endOfNew) {
      results.push_back(&function.getEntryBlock().front());
      results.back()->moveBefore(caller->getFirstInsertionPt());
    }
  }
  endOfNew->eraseFromParent();
  for (Instruction* result : results) result->moveBefore(result->getFunction()->getEntryBlock().begin());
}

}  // namespace lockstep
