#include "compiler/passes/host_imports.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/llvm_passes.hpp"
#include "protocol/cpu_variant.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr StringLiteral kImportAttribute = "lockstep-host-import";

CallInst* callImport(IRBuilder<>& builder, StringRef name, Type* result, ImportKind kind) {
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, result);
  markHostImport(*cast<Function>(callee.getCallee()), kind);
  return builder.CreateCall(callee);
}

/// The checker's hooks watch the kernel and do nothing for it.
bool isHook(const Function& import) {
  return !import.doesNotAccessMemory() && import.onlyAccessesInaccessibleMemory();
}

}  // namespace

void markHostImport(Function& declaration, ImportKind kind) {
  declaration.addFnAttr(kImportAttribute);
  declaration.setDoesNotThrow();
  if (kind == ImportKind::Stateful) return;
  declaration.setDoesNotAccessMemory();
  declaration.setWillReturn();
  declaration.setSpeculatable();
}

bool isHostImport(const Value& value) {
  const auto* function = dyn_cast<Function>(&value);
  return function != nullptr && function->hasFnAttribute(kImportAttribute);
}

bool isStatefulImport(const Value& value) {
  return isHostImport(value) && !cast<Function>(value).doesNotAccessMemory() && !isHook(cast<Function>(value));
}

bool callsHostImport(const Function& function) {
  const auto isInFunction = [&](const User* user) {
    return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &function;
  };
  return any_of(*function.getParent(), [&](const Function& callee) {
    return isHostImport(callee) && !isHook(callee) && any_of(callee.users(), isInFunction);
  });
}

void pollForStop(Function& function, LlvmPasses& passes) {
  constexpr unsigned kLongestUnpolled = 1U << 16;
  FunctionAnalysisManager& analyses = passes.freshAnalyses();
  SmallVector<BasicBlock*> headers;
  for (const Loop* loop : analyses.getResult<LoopAnalysis>(function).getLoopsInPreorder()) {
    const unsigned trips = analyses.getResult<ScalarEvolutionAnalysis>(function).getSmallConstantMaxTripCount(loop);
    if (!loop->isInnermost() || trips == 0 || trips > kLongestUnpolled) headers.push_back(loop->getHeader());
  }
  passes.freshAnalyses();
  if (headers.empty()) return;

  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  Value* flag = callImport(builder, "__kernel_stop_flag", builder.getPtrTy(), ImportKind::Constant);
  MDNode* unlikely = MDBuilder(function.getContext()).createUnlikelyBranchWeights();
  for (BasicBlock* header : headers) {
    builder.SetInsertPoint(header->getFirstInsertionPt());
    Value* isSet = builder.CreateIsNotNull(builder.CreateLoad(builder.getInt32Ty(), flag, /*isVolatile=*/true));
    builder.SetInsertPoint(SplitBlockAndInsertIfThen(isSet, builder.GetInsertPoint(), /*Unreachable=*/true, unlikely));
    callImport(builder, "__kernel_stop", builder.getVoidTy(), ImportKind::Stateful);
  }
}

std::vector<std::string> lowerHostImports(Module& module) {
  std::vector<std::string> names;
  for (Function& import : make_early_inc_range(module)) {
    if (!isHostImport(import) || import.use_empty()) continue;
    PointerType* type = import.getType();
    // Weak, because a listing joins the modules of several kernels.
    auto* slot =
        new GlobalVariable(module, type, /*isConstant=*/false, GlobalValue::WeakAnyLinkage,
                           ConstantPointerNull::get(type), hostImportSlot(names.emplace_back(import.getName())));
    slot->setVisibility(GlobalValue::ProtectedVisibility);
    for (Use& use : make_early_inc_range(import.uses())) {
      use.set(IRBuilder<>(cast<Instruction>(use.getUser())).CreateLoad(type, slot));
    }
    import.eraseFromParent();
  }
  return names;
}

}  // namespace lockstep
