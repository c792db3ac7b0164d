// A variant is one kernel compiled to CPU code under a set of assumptions about its launches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/launch_block.hpp"

namespace lockstep {

/// The work-items in one sub-group, on every instruction set and in every variant.
inline constexpr uint32_t kCpuSubGroupSize = 16;

enum class Tier : uint8_t {
  Quick,  ///< one vector per gang, built for the first launch
  Tuned,  ///< built in the background, once the kernel has earned it
};

/// Replaces the compiler's choice of gang, for tests and experiments. Each field is a power of two; 0 forces nothing.
struct ForcedGang {
  uint32_t lanes = 0;    ///< work-items in one vector
  uint32_t columns = 0;  ///< work-items along x
  uint32_t rows = 0;     ///< work-items along y
  bool operator==(const ForcedGang&) const = default;
};

struct CpuVariantSpec {
  Tier tier = Tier::Quick;
  /// Which of the tuned tier's plans to build. All give the same bits; 0 is the cost model's favourite.
  uint32_t candidate = 0;
  uint32_t facts = 0;  ///< LaunchFact bits
  /// Sorted by offset. Samplers and image formats are known in every tier: they select most of an image read's code.
  std::vector<KnownWord> knownWords;
  ForcedGang forcedGang;
  bool operator==(const CpuVariantSpec&) const = default;
};

/// How the runtime has to call a variant.
struct CpuVariantTraits {
  /// If false, the edges of a box must lie on work-group borders. If true, on multiples of `grain`.
  /// Either way a box may end at the global size.
  bool tilesFreely = false;
  Extent grain{1, 1, 1};
  Extent itemsPerThread{1, 1, 1};  ///< on a GPU
  uint64_t arenaFixedBytes = 0;
  uint64_t arenaBytesPerItem = 0;
  uint32_t candidateCount = 1;  ///< how many plans the tuned tier has for this spec
  /// Offsets of the launch block's words that a tuned variant would gain from knowing.
  std::vector<uint32_t> usefulWords;
  std::string plan;  ///< how the kernel was compiled, in words
};

/// The scratch memory that one thread needs to run a variant. Its contents need not survive a call.
inline uint64_t arenaBytes(const CpuVariantTraits& traits, const LaunchHeader& launch) {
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

}  // namespace lockstep
