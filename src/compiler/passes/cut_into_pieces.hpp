#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// Moves most of a very long function into functions of bounded length. Many of LLVM's
/// passes, above all in the back end, take time that grows faster than a function or a block.
void cutIntoPieces(llvm::Function& function);

}  // namespace lockstep
