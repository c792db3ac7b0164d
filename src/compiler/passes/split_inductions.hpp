#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// In loops with a barrier, rewrites a counter that starts at a value of the item's own and takes uniform steps as that
/// start plus a uniform counter. Such a sum is recomputed after the barrier, strides and all, instead of being saved.
/// Needs and leaves the form of normalizeControlFlow.
void splitInductions(llvm::Function& item);

}  // namespace lockstep
