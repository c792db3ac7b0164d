#pragma once

#include "protocol/launch_block.hpp"

namespace lockstep {

struct GroupLimits {
  uint64_t items;
  uint64_t depth;  ///< along z
  uint64_t lanes;  ///< of a vector or a warp
};

/// A work-group size that divides `globalSize`, fills the lanes, and leaves groups for all compute units.
Extent fittingLocalSize(const Extent& globalSize, const GroupLimits& limits, unsigned computeUnits);

}  // namespace lockstep
