#include "devices/dsp/shared_heap.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

#include "core/check/shadow/written_bytes.hpp"
#include "devices/dsp/misuse.hpp"

namespace lockstep {
namespace {

constexpr size_t kLeastAlignment = 8;

/// Enough for an array of any type that has this size. A board gives 8, but needs no more for vectors, as the host
/// does.
size_t alignmentFor(size_t bytes) {
  return std::clamp(bytes & -bytes, kLeastAlignment, kMaxTypeAlignment);
}

}  // namespace

void SharedHeap::initialize(Address start, size_t bytes, Ref<Memory> owner) {
  // The old owner goes with the parameter, after the lock: that may run the application's callbacks.
  const std::lock_guard lock(mutex_);
  ranges_ = RangeAllocator(start, bytes);
  std::swap(owner_, owner);
}

Address SharedHeap::allocate(size_t bytes, size_t alignment) {
  if (!std::has_single_bit(alignment)) return nullptr;
  const std::lock_guard lock(mutex_);
  return ranges_.allocate(bytes, std::max(alignment, alignmentFor(bytes)));
}

Address SharedHeap::allocateZeroed(size_t count, size_t bytesEach) {
  size_t bytes = 0;
  Address block = __builtin_mul_overflow(count, bytesEach, &bytes) ? nullptr : allocate(bytes);
  if (block == nullptr) return nullptr;
  std::memset(block, 0, bytes);
  markWritten(block, bytes);
  return block;
}

Address SharedHeap::reallocate(Address block, size_t bytes) {
  if (block == nullptr) return allocate(bytes);
  if (bytes == 0) {
    free(block);
    return nullptr;
  }
  const std::lock_guard lock(mutex_);
  requireBlock(block);
  const size_t alignment = alignmentFor(bytes);
  Address moved = reinterpret_cast<uintptr_t>(block) % alignment != 0 ? ranges_.allocate(bytes, alignment) : nullptr;
  if (moved == nullptr && ranges_.resize(block, bytes)) return block;
  if (moved == nullptr) moved = ranges_.allocate(bytes, alignment);
  if (moved == nullptr) return nullptr;
  const size_t kept = std::min(bytes, ranges_.sizeOf(block));
  std::memcpy(moved, block, kept);
  copyWritten(moved, block, kept);
  ranges_.free(block);
  return moved;
}

void SharedHeap::free(Address block) {
  if (block == nullptr) return;
  const std::lock_guard lock(mutex_);
  requireBlock(block);
  ranges_.free(block);
}

std::optional<std::span<std::byte>> SharedHeap::blockAt(Address address) const {
  const std::lock_guard lock(mutex_);
  return ranges_.blockAt(address);
}

void SharedHeap::requireBlock(Address block) const {
  require(ranges_.sizeOf(block) != 0, kMisuse, "the pointer is not from this heap, or has been freed already");
}

}  // namespace lockstep
