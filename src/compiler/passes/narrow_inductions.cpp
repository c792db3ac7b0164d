#include "compiler/passes/narrow_inductions.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>

namespace lockstep {

using namespace llvm;

namespace {

struct Counter {
  PHINode* phi = nullptr;
  BinaryOperator* next = nullptr;
  Value* start = nullptr;
  Value* step = nullptr;
};

void narrow(const Counter& counter) {
  IRBuilder<> builder(counter.phi);
  PHINode* phi = builder.CreatePHI(builder.getInt32Ty(), 2);
  builder.SetInsertPoint(counter.next);
  Value* next = builder.CreateNSWAdd(phi, builder.CreateTrunc(counter.step, phi->getType()));
  Value* wideNext = builder.CreateSExt(next, builder.getInt64Ty());
  for (const auto [value, from] : zip(counter.phi->incoming_values(), counter.phi->blocks())) {
    builder.SetInsertPoint(from->getTerminator());
    phi->addIncoming(value == counter.next ? next : builder.CreateTrunc(value, phi->getType()), from);
  }
  counter.next->replaceAllUsesWith(wideNext);
  counter.next->eraseFromParent();
  builder.SetInsertPoint(phi->getParent()->getFirstInsertionPt());
  counter.phi->replaceAllUsesWith(builder.CreateSExt(phi, builder.getInt64Ty()));
  counter.phi->eraseFromParent();
}

}  // namespace

bool narrowInductions(Function& item, LlvmPasses& passes) {
  FunctionAnalysisManager& analyses = passes.freshAnalyses();
  const auto fits = [&](Value* value) {
    ScalarEvolution& evolution = analyses.getResult<ScalarEvolutionAnalysis>(item);
    return evolution.getSignedRange(evolution.getSCEV(value)).getMinSignedBits() <= 32;
  };
  SmallVector<Counter> counters;
  for (const Loop* loop : analyses.getResult<LoopAnalysis>(item).getLoopsInPreorder()) {
    for (PHINode& phi : loop->getHeader()->phis()) {
      Counter counter{&phi};
      if (phi.getType()->isIntegerTy(64) && matchSimpleRecurrence(&phi, counter.next, counter.start, counter.step) &&
          counter.next->getOpcode() == Instruction::Add && !isa<Constant>(counter.start) &&
          isa<ConstantInt>(counter.step) && fits(counter.step) && fits(&phi) && fits(counter.next)) {
        counters.push_back(counter);
      }
    }
  }
  for_each(counters, narrow);
  return !counters.empty();
}

}  // namespace lockstep
