#include "compiler/passes/lower_atomics.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/waiting_loops.hpp"
#include "compiler/passes/debug_info.hpp"

namespace lockstep {

using namespace llvm;

void outlineRetryLoops(Function& item, LlvmPasses& passes) {
  if (none_of(instructions(item), IsaPred<AtomicCmpXchgInst>)) return;
  SmallVector<BasicBlock*> bodies;
  for (const Loop* loop : passes.freshAnalyses().getResult<LoopAnalysis>(item).getLoopsInPreorder()) {
    if (isRetryLoop(*loop)) bodies.push_back(loop->getHeader());
  }
  for (BasicBlock* body : bodies) {
    CodeExtractor extractor{ArrayRef(body)};
    extractWithLines(extractor, body, CodeExtractorAnalysisCache(item));
  }
}

void lowerLocalAtomics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    const Value* address = instruction.isAtomic() ? sharedAddress(instruction) : nullptr;
    if (address == nullptr || address->getType()->getPointerAddressSpace() != kLocalSpace) continue;
    if (auto* update = dyn_cast<AtomicRMWInst>(&instruction)) {
      lowerAtomicRMWInst(update);
    } else if (auto* swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
      lowerAtomicCmpXchgInst(swap);
    } else if (auto* store = dyn_cast<StoreInst>(&instruction)) {
      store->setAtomic(AtomicOrdering::NotAtomic);
    }
  }
}

}  // namespace lockstep
