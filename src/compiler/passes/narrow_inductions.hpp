#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// Counts a 64-bit loop counter in 32 bits where all its values fit, which halves the vectors that test it. Such
/// counters come from `size_t`, and from optimizers that have widened an `int`. One with a constant start is left, as
/// it is scalar. Returns whether anything changed; InstCombine then narrows the uses.
bool narrowInductions(llvm::Function& item, LlvmPasses& passes);

}  // namespace lockstep
