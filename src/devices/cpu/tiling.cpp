#include "devices/cpu/tiling.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/launch.hpp"

namespace lockstep {
namespace {

/// Tiles that are multiples of this suit nearly every variant, so a better one can take over in mid-launch.
/// They also keep neighbouring threads out of each other's cache lines.
constexpr Extent kRoundTile{256, 16, 1};

Extent roundestUnit(const Extent& globalSize, const Extent& unit, uint64_t wantedTiles) {
  Extent round{};
  uint64_t tiles = 1;
  for (size_t d = 0; d < 3; ++d) {
    round[d] = std::lcm(unit[d], kRoundTile[d]);
    if (round[d] > kMaxBoxEdge) return unit;
    tiles *= divideRoundingUp(globalSize[d], round[d]);
  }
  return tiles >= wantedTiles ? round : unit;
}

}  // namespace

Tiling::Tiling(const Extent& globalSize, const Extent& unit, uint64_t wantedTiles) : globalSize_(globalSize) {
  const Extent round = roundestUnit(globalSize, unit, wantedTiles);
  for (size_t d = 3; d-- > 0;) {
    const uint64_t units = divideRoundingUp(globalSize[d], round[d]);
    const uint64_t unitsPerTile = wantedTiles == 1 ? units : std::bit_floor(std::max<uint64_t>(units / wantedTiles, 1));
    step_[d] = round[d] * std::min(unitsPerTile, kMaxBoxEdge / round[d]);
    count_[d] = divideRoundingUp(globalSize[d], step_[d]);
    wantedTiles = divideRoundingUp(wantedTiles, count_[d]);
  }
}

Box Tiling::takeBox(uint64_t& next, uint64_t end) const {
  Box box{};
  uint64_t position = next;
  uint64_t tiles = 1;
  bool mayGrow = true;  // only while the box spans all inner dimensions
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t index = position % count_[d];
    position /= count_[d];
    const uint64_t span = mayGrow ? std::min({count_[d] - index, (end - next) / tiles, kMaxBoxEdge / step_[d]}) : 1;
    box.begin[d] = index * step_[d];
    box.end[d] = box.begin[d] + std::min(span * step_[d], globalSize_[d] - box.begin[d]);
    tiles *= span;
    mayGrow = mayGrow && span == count_[d];
  }
  next += tiles;
  return box;
}

bool isAligned(const Box& box, const Extent& unit, const Extent& globalSize) {
  for (size_t d = 0; d < 3; ++d) {
    if (box.begin[d] % unit[d] != 0 || (box.end[d] % unit[d] != 0 && box.end[d] != globalSize[d])) return false;
  }
  return true;
}

}  // namespace lockstep
