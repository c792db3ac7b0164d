#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// Lets a dot product do the addition that is its only use, as the instructions for it can.
/// Needs:  the dot primitives, of any width, after the passes that share and hoist products.
/// Leaves: the other term as the primitive's third operand, where that was zero.
void absorbDotSums(llvm::Function& function);

}  // namespace lockstep
