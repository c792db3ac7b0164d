#include "compiler/passes/inline_calls.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/frontend/executable.hpp"

namespace lockstep {

using namespace llvm;

namespace {

void flatten(Function& function, function_ref<void(Function&)> prepare, function_ref<void(Function&)> shrink,
             SmallPtrSetImpl<Function*>& done) {
  if (!done.insert(&function).second) return;
  prepare(function);
  SmallVector<CallInst*> calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
    if (callee != nullptr && !callee->isDeclaration() && !call->isNoInline()) calls.push_back(call);
  }
  // Last first: inlining splits the block, and so moves only what lies between two calls.
  for (CallInst* call : reverse(calls)) {
    flatten(*call->getCalledFunction(), prepare, shrink, done);
    InlineFunctionInfo unused;
    InlineFunction(*call, unused);
  }
  if (shrink && function.hasNUsesOrMore(2) && !isBuiltin(function)) shrink(function);
}

}  // namespace

void inlineCalls(Function& root, function_ref<void(Function&)> prepare, function_ref<void(Function&)> shrink) {
  SmallPtrSet<Function*, 32> done;
  flatten(root, prepare, shrink, done);
}

}  // namespace lockstep
