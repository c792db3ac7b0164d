#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class Function;
}

namespace lockstep {

/// Inlines every call that `root` makes, to any depth. Each function is given to `prepare` once, before anything is
/// inlined into it or it into another. One of the program's own that is about to be copied several times is then given
/// to `shrink`. Needs: no recursion.
void inlineCalls(llvm::Function& root, llvm::function_ref<void(llvm::Function&)> prepare,
                 llvm::function_ref<void(llvm::Function&)> shrink = nullptr);

}  // namespace lockstep
