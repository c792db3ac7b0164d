#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
}

namespace lockstep {

/// Moves most of a very long function into functions of bounded length, and returns those and the rest. Many of LLVM's
/// passes, above all in the back end, take time that grows faster than a function or a block.
llvm::SmallVector<llvm::Function*> cutIntoPieces(llvm::Function& function);

}  // namespace lockstep
