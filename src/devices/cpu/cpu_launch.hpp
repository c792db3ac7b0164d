#pragma once

#include "core/tiers/variant_family.hpp"

namespace lockstep {

/// A turn with only such CpuVariants as fit into `maxArenaBytes`.
VariantFamily::Turn beginTurn(VariantFamily& family, const Launch& launch, uint64_t maxArenaBytes);

/// Runs all work-items of a launch with a family of CpuVariants, on the calling thread and up to `maxThreads` in all.
/// A tuned variant that needs an arena above `maxArenaBytes` is passed over. Throws CL_OUT_OF_RESOURCES.
void runOnCpu(VariantFamily& family, const Launch& launch, unsigned maxThreads, uint64_t maxArenaBytes);

}  // namespace lockstep
