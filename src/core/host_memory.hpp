// The host's memory, as buffers want it: slack around each block, huge pages, and reuse after release.
#pragma once

#include "core/device.hpp"

namespace lockstep {

/// A kernel may stray this far from a block without reaching any other memory. The slack behind holds one `float4`
/// for each work-item of the largest group.
inline constexpr size_t kSlackBefore = 4096;
inline constexpr size_t kSlackBehind = size_t{kMaxGroupSize} * 16;

MemorySpace& hostMemory();

/// How much all blocks together may take. Linux would grant more, and kill the application once it is used.
size_t hostMemoryBudget();

}  // namespace lockstep
