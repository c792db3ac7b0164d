// A variant is one kernel compiled for a device under a set of assumptions about its launches.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/check.hpp"
#include "protocol/launch_block.hpp"
#include "protocol/remark.hpp"

namespace lockstep {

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

struct CodeSpec {
  Tier tier = Tier::Quick;
  /// Which of the tuned tier's plans to build. All give the same bits; 0 is the cost model's favourite.
  uint32_t candidate = 0;
  uint32_t facts = 0;  ///< LaunchFact bits
  /// Sorted by offset. Samplers and image formats are known in every tier: they select most of an image read's code.
  std::vector<KnownWord> knownWords;
  ForcedGang forcedGang;
  uint32_t checks = 0;  ///< Check bits; only on the CPU
  bool operator==(const CodeSpec&) const = default;
};

/// How the runtime has to call a variant.
struct VariantTraits {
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
  /// The host functions that it calls. Before it runs, each one's address must be stored at hostImportSlot(name).
  std::vector<std::string> hostImports;
  std::string plan;             ///< how the kernel was compiled, in words
  CheckTraits check;            ///< empty unless the spec has checks
  std::vector<Remark> remarks;  ///< in source order; only on the CPU, and only if the program has lines
};

}  // namespace lockstep
