// How the runtime calls a variant on the CPU.
#pragma once

#include <cstdint>
#include <string>

#include "protocol/variant.hpp"

#include "protocol/kernel_info.hpp"

namespace lockstep {

/// The work-items in one sub-group, on every instruction set and in every variant, unless the kernel requires
/// another number.
inline constexpr uint32_t kCpuSubGroupSize = 16;

inline uint32_t cpuSubGroupSize(const KernelInfo& kernel) {
  return kernel.requiredSubGroupSize != 0 ? kernel.requiredSubGroupSize : kCpuSubGroupSize;
}

/// The scratch memory that one thread needs to run a variant. Its contents need not survive a call.
inline uint64_t arenaBytes(const VariantTraits& traits, const LaunchHeader& launch) {
  const uint64_t items = launch.localSize[0] * launch.localSize[1] * launch.localSize[2];
  const uint64_t paddedItems = (items + kMaxTypeAlignment - 1) / kMaxTypeAlignment * kMaxTypeAlignment;
  return traits.arenaFixedBytes + launch.dynamicLocalBytes + traits.arenaBytesPerItem * paddedItems;
}

/// The work-items from `begin` up to `end`, counted without the global offset. Each edge is 1 to 2^30 items long.
struct Box {
  Extent begin;
  Extent end;
};

/// Runs a box of work-items. Needs the default floating-point mode: round to nearest, subnormals, no traps.
using CpuEntry = void (*)(const void* launchBlock, void* arena, const Box* box);

/// The symbol of a variant's CpuEntry, so that profilers and debuggers show the kernel's name.
inline std::string cpuEntryName(const std::string& kernel) {
  return "kernel." + kernel;
}

/// The symbol of the pointer through which a variant calls a host function, by the C calling convention. A variant's
/// frames own nothing, so the function may leave them with longjmp.
inline std::string hostImportSlot(const std::string& function) {
  return "import." + function;
}

}  // namespace lockstep
