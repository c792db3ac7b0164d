#pragma once

#include <mutex>

#include "core/memory.hpp"
#include "devices/dsp/range_allocator.hpp"

namespace lockstep {

/// The DDR or the MSMC heap of a chip's kernels. It means what C's functions mean, and is empty until it is
/// initialized. A pointer that is no block of it is a misuse.
class SharedHeap {
 public:
  /// Forgets all blocks. `owner` may be null; it is kept until the next call, since a board's memory never goes away.
  void initialize(Address start, size_t bytes, Ref<Memory> owner);

  Address allocate(size_t bytes, size_t alignment = 1);
  Address allocateZeroed(size_t count, size_t bytesEach);
  Address reallocate(Address block, size_t bytes);
  void free(Address block);
  /// As RangeAllocator has it.
  std::optional<std::span<std::byte>> blockAt(Address address) const;

 private:
  void requireBlock(Address block) const;

  mutable std::mutex mutex_;
  RangeAllocator ranges_;
  Ref<Memory> owner_;
};

}  // namespace lockstep
