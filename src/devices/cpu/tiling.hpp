#pragma once

#include <cstdint>

#include "protocol/cpu_variant.hpp"

namespace lockstep {

/// Cuts a launch's work-items into tiles, numbered in memory order, so that threads can share them out as a range.
/// The outermost dimension is cut first, and an inner one only if that gives too few.
class Tiling {
 public:
  /// Gives `wantedTiles` or a few times more, if the range has that many. Edges lie on multiples of `unit`.
  Tiling(const Extent& globalSize, const Extent& unit, uint64_t wantedTiles);

  uint64_t tileCount() const { return count_[0] * count_[1] * count_[2]; }

  /// The largest box that starts with tile `next` and holds none from `end` on. Moves `next` past it.
  Box takeBox(uint64_t& next, uint64_t end) const;

 private:
  Extent globalSize_;
  Extent step_{};  ///< the edges of a tile
  Extent count_{};
};

/// The multiples on which a variant wants the edges of its boxes.
inline const Extent& tilingUnit(const VariantTraits& traits, const LaunchHeader& launch) {
  return traits.tilesFreely ? traits.grain : launch.localSize;
}

/// Whether a variant with this unit can run `box`.
bool isAligned(const Box& box, const Extent& unit, const Extent& globalSize);

inline constexpr uint64_t kMaxBoxEdge = uint64_t{1} << 30;

}  // namespace lockstep
