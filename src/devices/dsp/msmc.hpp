#pragma once

#include <mutex>

#include "core/device.hpp"
#include "devices/dsp/range_allocator.hpp"

namespace lockstep {

/// The memory that a chip's cores share. It stays mapped for good, as programs go on using a heap in a released buffer.
class Msmc final : public OnChipMemory {
 public:
  explicit Msmc(size_t bytes);

  std::unique_ptr<Allocation> allocate(size_t bytes) override;
  size_t largestFreeBytes() const override;
  bool contains(Address address) const {
    return std::less_equal()(start_, address) && std::less()(address, start_ + bytes_);
  }

 private:
  class Block;

  const size_t bytes_;
  Address start_;
  mutable std::mutex mutex_;
  RangeAllocator ranges_;
};

}  // namespace lockstep
