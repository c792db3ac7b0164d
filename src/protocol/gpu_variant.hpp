// How a variant for an NVIDIA GPU is launched.
#pragma once

#include <algorithm>

#include "protocol/cpu_variant.hpp"

namespace lockstep {

inline constexpr uint32_t kGpuSubGroupSize = 32;
inline constexpr uint32_t kMaxGpuGroupSize = 1024;

/// The entry's parameters are the launch block, by value, and then an Extent that is added to the block's index, so
/// that a range can be run as several grids. Its dynamic shared memory is arenaBytes(traits, launch).
inline std::string gpuEntryName(std::string kernel) {
  // PTX has only ASCII names, without dots.
  std::ranges::replace_if(kernel, [](unsigned char letter) { return letter > 'z' || letter == '.'; }, '_');
  return "kernel_" + kernel;
}

/// The work-items that one block covers along each dimension.
inline Extent itemsPerBlock(const VariantTraits& traits, const LaunchHeader& launch) {
  return traits.tilesFreely ? traits.grain : launch.localSize;
}

/// The block's dimensions. A thread may run several work-items. A variant without kUniformGroups numbers its threads
/// along x alone, so that the items of a smaller last group still fill whole warps.
inline Extent threadsPerBlock(const VariantTraits& traits, const LaunchHeader& launch, uint32_t facts) {
  Extent threads = itemsPerBlock(traits, launch);
  for (size_t dim = 0; dim < threads.size(); ++dim) threads[dim] /= traits.itemsPerThread[dim];
  if (traits.tilesFreely || (facts & kUniformGroups) != 0) return threads;
  return {threads[0] * threads[1] * threads[2], 1, 1};
}

}  // namespace lockstep
