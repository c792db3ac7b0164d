#include "compiler/passes/llvm_passes.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>
#include <llvm/Transforms/Scalar/InferAddressSpaces.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/address_spaces.hpp"

namespace lockstep {

using namespace llvm;

struct LlvmPasses::State {
  explicit State(TargetMachine* machine) : builder(machine) {}

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  StringMap<FunctionPassManager> pipelines;
};

LlvmPasses::LlvmPasses(TargetMachine* machine) : state_(std::make_unique<State>(machine)) {
  PassBuilder& builder = state_->builder;
  builder.registerModuleAnalyses(state_->modules);
  builder.registerCGSCCAnalyses(state_->components);
  builder.registerFunctionAnalyses(state_->functions);
  builder.registerLoopAnalyses(state_->loops);
  builder.crossRegisterProxies(state_->loops, state_->functions, state_->components, state_->modules);
  builder.registerPipelineParsingCallback([](StringRef name, FunctionPassManager& passes, auto) {
    if (name != "resolve-generic-pointers") return false;
    passes.addPass(InferAddressSpacesPass(kGenericSpace));
    return true;
  });
}

LlvmPasses::~LlvmPasses() = default;

FunctionAnalysisManager& LlvmPasses::freshAnalyses() {
  state_->loops.clear();
  state_->functions.clear();
  return state_->functions;
}

void LlvmPasses::run(Function& function, StringRef pipeline) {
  const auto [entry, isNew] = state_->pipelines.try_emplace(pipeline);
  if (isNew) cantFail(state_->builder.parsePassPipeline(entry->second, pipeline));
  entry->second.run(function, freshAnalyses());
  freshAnalyses();
}

void LlvmPasses::removeUnused(Module& module) {
  freshAnalyses();
  GlobalDCEPass().run(module, state_->modules);
}

namespace {

bool hasLoopWithSeveralExits(Function& function) {
  const LoopInfo loops{DominatorTree(function)};
  return any_of(loops.getLoopsInPreorder(),
                [](const Loop* loop) { return !loop->hasNoExitBlocks() && loop->getUniqueExitBlock() == nullptr; });
}

}  // namespace

void normalizeControlFlow(Function& function, LlvmPasses& passes) {
  passes.run(function, "lower-switch");
  removeUnreachableBlocks(function);
  for (BasicBlock& block : function) {
    Instruction* last = block.getTerminator();
    const auto* branch = dyn_cast<BranchInst>(last);
    if (branch != nullptr && branch->isConditional() && branch->getSuccessor(0) == branch->getSuccessor(1)) {
      ConstantFoldTerminator(&block);
    } else if (isa<UnreachableInst>(last)) {
      IRBuilder<>(last).CreateRetVoid();
      last->eraseFromParent();
    }
  }
  passes.run(function, "fix-irreducible,unify-loop-exits,loop-simplify,lcssa");
  // LoopSimplify may turn a loop with several back edges into a nest, whose inner loop has several exits again.
  while (hasLoopWithSeveralExits(function)) passes.run(function, "unify-loop-exits,loop-simplify,lcssa");
}

}  // namespace lockstep
