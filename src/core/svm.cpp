#include "core/svm.hpp"

#include <algorithm>

#include "core/host_memory.hpp"

namespace lockstep {

void* SvmHeap::allocate(size_t bytes, size_t alignment) {
  alignment = std::max(alignment, kMaxTypeAlignment);
  size_t room = bytes + alignment - kMaxTypeAlignment;
  Block block{hostMemory().allocate(room), bytes};
  void* pointer = block.allocation->address();
  std::align(alignment, bytes, pointer, room);
  const std::lock_guard lock(mutex_);
  blocks_.emplace(pointer, std::move(block));
  return pointer;
}

bool SvmHeap::free(void* pointer) {
  std::unique_lock lock(mutex_);
  const auto removed = blocks_.extract(pointer);
  lock.unlock();
  return !removed.empty();
}

std::optional<std::span<std::byte>> SvmHeap::find(const void* pointer) const {
  const std::lock_guard lock(mutex_);
  const auto after = blocks_.upper_bound(pointer);
  if (after == blocks_.begin()) return std::nullopt;
  const auto& [start, block] = *std::prev(after);
  const std::span whole(static_cast<std::byte*>(const_cast<void*>(start)), block.bytes);
  if (pointer >= whole.data() + whole.size()) return std::nullopt;
  return whole;
}

}  // namespace lockstep
