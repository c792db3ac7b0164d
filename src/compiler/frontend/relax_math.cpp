#include "compiler/frontend/relax_math.hpp"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "compiler/library/builtin_library.hpp"

using namespace llvm;

namespace lockstep {

void relaxMathCalls(Module& module, bool exactSqrt) {
  for (Function* builtin : to_vector(make_pointer_range(module))) {
    StringRef rest = builtin->getName();
    size_t length = 0;
    if (!builtin->isDeclaration() || !builtin->getReturnType()->getScalarType()->isFloatTy()) continue;
    if (!rest.consume_front("_Z") || rest.consumeInteger(10, length)) continue;
    const std::string name = "__relaxed_" + rest.take_front(length).str();
    const std::string symbol = "_Z" + std::to_string(name.size()) + name + rest.substr(length).str();
    if (!isProvidedByDevice(symbol)) continue;
    for (User* user : make_early_inc_range(builtin->users())) {
      auto* call = dyn_cast<CallInst>(user);
      if (call == nullptr || call->getCalledFunction() != builtin) continue;
      if (name == "__relaxed_sqrt" ? exactSqrt : !call->hasApproxFunc()) continue;
      FunctionCallee relaxed = module.getOrInsertFunction(symbol, builtin->getFunctionType(), builtin->getAttributes());
      cast<Function>(relaxed.getCallee())->setCallingConv(builtin->getCallingConv());
      call->setCalledFunction(relaxed);
    }
  }
}

}  // namespace lockstep
