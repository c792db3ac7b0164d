#pragma once

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <span>
#include <vector>

#include "core/object.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep {

class CheckedLaunch;
class Memory;

inline uint64_t volumeOf(const Extent& extent) {
  return extent[0] * extent[1] * extent[2];
}

/// Cannot overflow, unlike adding `divisor - 1` first.
inline uint64_t divideRoundingUp(uint64_t value, uint64_t divisor) {
  return value / divisor + (value % divisor != 0 ? 1 : 0);
}

/// The first address from `start` on that a launch block can have.
inline std::byte* alignedForAnyType(std::byte* start) {
  return start + -reinterpret_cast<uintptr_t>(start) % kMaxTypeAlignment;
}

/// One launch of a kernel, as a device sees it.
struct Launch {
  const std::byte* block = nullptr;       ///< a launch block, aligned to kMaxTypeAlignment
  uint32_t facts = 0;                     ///< the LaunchFact bits that hold
  uint32_t timeoutMilliseconds = 0;       ///< for a device whose queues can have one; 0 if there is none
  std::span<const Ref<Memory>> operands;  ///< by argument; null where that is no memory object
  CheckedLaunch* check = nullptr;         ///< while a launch with checked variants runs

  const LaunchHeader& header() const { return *reinterpret_cast<const LaunchHeader*>(block); }
  uint64_t itemCount() const { return volumeOf(header().globalSize); }
  uint32_t word(uint32_t offset) const {
    uint32_t value = 0;
    std::memcpy(&value, block + offset, sizeof value);
    return value;
  }
};

/// What a variant was compiled for.
struct Assumptions {
  uint32_t facts = 0;
  std::vector<KnownWord> words;  ///< sorted by offset

  bool holdFor(const Launch& launch) const {
    return (facts & ~launch.facts) == 0 &&
           std::ranges::all_of(words, [&](KnownWord word) { return launch.word(word.offset) == word.value; });
  }

  /// Whether `other` holds for each launch that these hold for.
  bool imply(const Assumptions& other) const {
    return (other.facts & ~facts) == 0 && std::ranges::all_of(other.words, [&](KnownWord word) {
             return std::ranges::find(words, word) != words.end();
           });
  }

  /// Does nothing if the word at that offset is known already.
  void add(KnownWord word) {
    const auto place = std::ranges::lower_bound(words, word.offset, {}, &KnownWord::offset);
    if (place == words.end() || place->offset != word.offset) words.insert(place, word);
  }

  bool operator==(const Assumptions&) const = default;
};

}  // namespace lockstep
