#pragma once

#include "protocol/cpu_variant.hpp"

namespace lockstep {

/// Calls generated code from any thread, even the application's: on a stack of our own, in the default floating-point
/// mode, and with an arena of `arenaBytes`. Each thread keeps its stack and arena for the next call.
/// Throws if there is no memory for them.
void callKernel(CpuEntry entry, const void* launchBlock, uint64_t arenaBytes, const Box& box);

}  // namespace lockstep
