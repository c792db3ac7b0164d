#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// Turns the sub-group primitives into a warp's instructions, each of which names the threads that it waits for.
///
/// That is the whole warp where the whole sub-group has to make the call, since a warp does not wait for threads that
/// have exited or do not exist. The hardware's own `activemask` would not do for the other calls: it holds whichever
/// threads happen to run together, and nothing makes them meet again after a branch. So if a non-uniform function lies
/// under divergent control, the control flow is nested properly and the threads vote at each branch on the way to it.
/// Needs:  an item function that runs with one work-item in a thread.
void lowerGpuSubGroups(llvm::Function& item, LlvmPasses& passes);

}  // namespace lockstep
