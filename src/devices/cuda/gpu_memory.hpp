#pragma once

#include <deque>

#include "devices/cuda/staging.hpp"

namespace lockstep::cuda {

/// A GPU's own memory. Released blocks are kept for new ones: the driver is slow to allocate, and waits for all of the
/// GPU's work before it frees.
class GpuMemory final : public MemorySpace {
 public:
  GpuMemory(Gpu& gpu, size_t totalBytes) : gpu_(gpu), staging_(gpu), maxSpareBytes_(totalBytes / 16) {}

  std::unique_ptr<Allocation> allocate(size_t bytes) override;
  std::unique_ptr<Allocation> allocateMirrored(size_t bytes, std::span<MemorySpace* const> users) override;
  void transfer(Pitched to, Pitched from, const Extent& size) override { staging_.transfer(to, from, size); }

  Staging& staging() { return staging_; }

 private:
  class Block;
  class MirroredBlock;

  /// `attempt` returns the driver's result. It is repeated without the spare blocks if memory is short.
  void obtain(size_t bytes, const auto& attempt);
  std::span<std::byte> takeSpare(size_t bytes);
  void keep(std::span<std::byte> block);
  void freeSpareBeyond(size_t bytes);

  Gpu& gpu_;
  Staging staging_;
  const size_t maxSpareBytes_;
  std::mutex mutex_;
  std::deque<std::span<std::byte>> spare_;  ///< oldest first
  size_t spareBytes_ = 0;
};

}  // namespace lockstep::cuda
