#pragma once

#include <vector>

#include "compiler/analysis/gang.hpp"
#include "compiler/passes/lower_work_item_ids.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep {

struct ThreadPlan {
  /// The work-items of one thread. They share their loads, and access memory 16 bytes at a time.
  Gang gang;
  /// A warp of several short rows diverges less than one long row, and its scattered reads lie closer together.
  unsigned warpColumns = kGpuSubGroupSize;
};

/// The plans worth timing, the plainest first.
std::vector<ThreadPlan> threadPlans(llvm::Function& item, Tiling tiling, const KnownLaunch& known);

/// The work-items of one block, for a kernel that is tiled freely.
Extent freeBlock(const ThreadPlan& plan, const KnownLaunch& known);

/// Whether the range has too few threads to hide the latency of memory.
bool isSparse(Gang gang, const KnownLaunch& known);

}  // namespace lockstep
