#include "core/local_size.hpp"

#include <algorithm>

#include "core/launch.hpp"

namespace lockstep {
namespace {

constexpr uint64_t kPreferredItems = 256;
constexpr uint64_t kWideGang = 64;
constexpr uint64_t kGroupsPerUnit = 4;

/// The largest multiple of `step` up to `limit` that divides `size`, or 0.
uint64_t largestDivisor(uint64_t size, uint64_t limit, uint64_t step = 1) {
  if (size % step != 0) return 0;
  uint64_t divisor = std::min(size, limit) / step * step;
  while (divisor != 0 && size % divisor != 0) divisor -= step;
  return divisor;
}

}  // namespace

Extent fittingLocalSize(const Extent& globalSize, const GroupLimits& limits, unsigned computeUnits) {
  const uint64_t share = volumeOf(globalSize) / (kGroupsPerUnit * computeUnits);
  const uint64_t items = std::min(std::clamp(share, limits.lanes, kPreferredItems), limits.items);
  // With rows to spare, a group takes some of them, since a gang's rows share loads.
  const bool hasRows = globalSize[1] % (kPreferredItems / kWideGang) == 0;
  uint64_t columns = largestDivisor(globalSize[0], hasRows ? std::min(items, kWideGang) : items, kWideGang);
  if (columns == 0) columns = largestDivisor(globalSize[0], items, limits.lanes);
  if (columns < kWideGang) {
    // Partly filled vectors cost less than very short rows.
    const uint64_t widest = largestDivisor(globalSize[0], items);
    if (widest > 4 * columns) columns = widest;
  }
  const uint64_t rows = largestDivisor(globalSize[1], items / columns);
  return {columns, rows, largestDivisor(globalSize[2], std::min(items / (columns * rows), limits.depth))};
}

}  // namespace lockstep
