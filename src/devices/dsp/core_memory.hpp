#pragma once

#include <algorithm>
#include <optional>

#include "core/device.hpp"
#include "devices/dsp/chip_model.hpp"

namespace lockstep {

/// A core's L1D and L2, each split into cache and scratch. The host's caches are coherent, so a cache here is only a
/// size. The sizes and the scratch's bytes last from one kernel to the next, as on a board.
class CoreMemory {
 public:
  static constexpr uint32_t kL1dBytes = 32 << 10;
  static constexpr uint32_t kDefaultL2CacheBytes = 128 << 10;

  explicit CoreMemory(const ChipModel& chip) : chip_(chip) {}

  /// `localBytes` of L2 go to the kernel's `local` data. Empties the L2 heap.
  void beginKernel(uint64_t localBytes);

  uint32_t l1dCacheBytes() const { return l1dCacheBytes_; }
  void setL1dCacheBytes(uint32_t bytes) { l1dCacheBytes_ = bytes; }
  Address l1dScratch() { return scratch(); }
  uint32_t l1dScratchBytes() const { return kL1dBytes - l1dCacheBytes_; }

  uint32_t l2CacheBytes() const { return l2CacheBytes_; }
  /// False if the chip or the kernel's `local` data leave no room.
  bool setL2CacheBytes(uint32_t bytes);
  Address l2Scratch() { return scratch() + kL1dBytes; }
  uint32_t l2ScratchBytes() const { return freeL2Bytes() - std::min(freeL2Bytes(), l2CacheBytes_); }

  void initializeHeap(Address start, size_t bytes);
  /// Null if there is no room.
  Address allocate(size_t bytes);

  /// The block of the heap that holds `address`, or an empty one.
  std::span<std::byte> heapBlockAt(Address address) const;
  /// The scratch of the memory that `address` lies in, which may have it in its cache.
  std::optional<std::span<std::byte>> scratchAt(Address address) const;

 private:
  uint32_t l2Bytes() const { return chip_.localBytes + kDefaultL2CacheBytes; }
  /// For cache and scratch.
  uint32_t freeL2Bytes() const { return l2Bytes() - localBytes_; }
  Address scratch();

  const ChipModel& chip_;
  uint32_t l1dCacheBytes_ = kL1dBytes;
  uint32_t l2CacheBytes_ = kDefaultL2CacheBytes;
  uint32_t localBytes_ = 0;
  std::unique_ptr<Allocation> scratch_;  ///< all of L1D, then all of L2
  std::span<std::byte> heapRest_;
  std::vector<std::span<std::byte>> heapBlocks_;  ///< by address
};

}  // namespace lockstep
