#pragma once

#include "protocol/launch_block.hpp"

namespace lockstep {

/// A work-group size that divides `globalSize`, fills the vectors, and leaves groups for all of `threadCount`.
Extent chooseCpuLocalSize(const Extent& globalSize, uint64_t maxGroupSize, unsigned threadCount);

}  // namespace lockstep
