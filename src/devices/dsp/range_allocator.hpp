#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>

namespace lockstep {

/// Hands out parts of a range of memory, the lowest that fits first. It keeps its books elsewhere, so that a kernel
/// that overruns a block cannot harm them. Not for several threads at once.
class RangeAllocator {
 public:
  RangeAllocator() = default;
  RangeAllocator(std::byte* start, size_t bytes);

  /// Null if there is no room, or `bytes` is 0. `alignment` is a power of two.
  std::byte* allocate(size_t bytes, size_t alignment);
  /// 0 unless a block starts there.
  size_t sizeOf(std::byte* block) const;
  /// The block that holds `address` or ends there; an empty one in a gap; nothing outside the range.
  std::optional<std::span<std::byte>> blockAt(std::byte* address) const;
  /// False if what follows the block leaves no room. `bytes` is not 0.
  bool resize(std::byte* block, size_t bytes);
  void free(std::byte* block);
  size_t largestFreeBytes(size_t alignment) const;

 private:
  using Ranges = std::map<std::byte*, size_t>;

  void take(Ranges::iterator gap, std::byte* start, size_t bytes);

  Ranges gaps_;  ///< no two touch
  Ranges blocks_;
};

}  // namespace lockstep
