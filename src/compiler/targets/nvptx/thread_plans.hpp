#pragma once

#include <vector>

#include "compiler/analysis/gang.hpp"
#include "compiler/passes/lower_work_item_ids.hpp"

namespace lockstep {

/// The gangs worth timing as the work of one thread, a single work-item first. Neighbouring items in one thread share
/// their loads, and access memory 16 bytes at a time.
std::vector<Gang> gangsPerThread(llvm::Function& item, Tiling tiling, const KnownLaunch& known);

/// The work-items of one block, for a kernel that is tiled freely.
Extent freeBlock(Gang gang, const KnownLaunch& known);

/// Whether the range has too few threads to hide the latency of memory.
bool isSparse(Gang gang, const KnownLaunch& known);

}  // namespace lockstep
