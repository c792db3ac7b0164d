#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
}

namespace lockstep {

/// Inlines every call that `root` makes, to any depth. Each function is given to `prepare` once, before anything is
/// inlined into it or it into another. Needs: no recursion.
void inlineCalls(llvm::Function& root, llvm::function_ref<void(llvm::Function&)> prepare);

}  // namespace lockstep
