#include "compiler/analysis/item_function.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace lockstep {

using namespace llvm;

bool isCallTo(const Value& value, StringRef name) {
  const auto* call = dyn_cast<CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == name;
}

SmallVector<CallInst*> callsTo(Function& function, StringRef name) {
  SmallVector<CallInst*> calls;
  const Function* callee = function.getParent()->getFunction(name);
  if (callee == nullptr || callee->use_empty()) return calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && call->getCalledOperand() == callee) calls.push_back(call);
  }
  return calls;
}

void replaceCalls(Function& function, StringRef name, function_ref<Value*(CallInst&)> make) {
  for (CallInst* call : callsTo(function, name)) {
    call->replaceAllUsesWith(make(*call));
    call->eraseFromParent();
  }
}

bool isPure(const Instruction& instruction) {
  if (isa<PHINode, AllocaInst>(instruction) || instruction.isTerminator()) return false;
  if (const auto* load = dyn_cast<LoadInst>(&instruction)) {
    const Function& item = *load->getFunction();
    const Value* object = load->getPointerOperand()->stripInBoundsConstantOffsets();
    return object == param(item, Param::LaunchBlock) || object == param(item, Param::SavedIn);
  }
  const auto* call = dyn_cast<CallInst>(&instruction);
  return !instruction.mayReadOrWriteMemory() && (call == nullptr || !call->isConvergent());
}

}  // namespace lockstep
