#include "devices/dsp/core_memory.hpp"

#include "core/host_memory.hpp"
#include "devices/dsp/misuse.hpp"

namespace lockstep {

void CoreMemory::beginKernel(uint64_t localBytes) {
  localBytes_ = std::min<uint64_t>(localBytes, chip_.localBytes);
  heapRest_ = {};
  heapBlocks_.clear();
}

bool CoreMemory::setL2CacheBytes(uint32_t bytes) {
  if (bytes > std::min(chip_.maxL2CacheBytes, freeL2Bytes())) return false;
  l2CacheBytes_ = bytes;
  return true;
}

Address CoreMemory::scratch() {
  if (!scratch_) scratch_ = hostMemory().allocate(kL1dBytes + l2Bytes());
  return scratch_->address();
}

void CoreMemory::initializeHeap(Address start, size_t bytes) {
  require(start != nullptr || bytes == 0, kMisuse, "the heap's memory is null");
  require(bytes <= l2Bytes(), kMisuse, "the heap has ", bytes, " bytes, but the core's L2 has ", l2Bytes());
  heapRest_ = {start, bytes};
  heapBlocks_.clear();
}

Address CoreMemory::allocate(size_t bytes) {
  constexpr size_t kAlignment = 8;
  void* block = heapRest_.data();
  size_t room = heapRest_.size();
  if (bytes == 0 || bytes > room || std::align(kAlignment, bytes, block, room) == nullptr) return nullptr;
  heapRest_ = heapRest_.last(room - bytes);
  return heapBlocks_.emplace_back(static_cast<Address>(block), bytes).data();
}

std::span<std::byte> CoreMemory::heapBlockAt(Address address) const {
  const auto next = std::ranges::upper_bound(heapBlocks_, address, {}, [](auto block) { return block.data(); });
  if (next == heapBlocks_.begin()) return {};
  const std::span<std::byte> block = *std::prev(next);
  return address < block.data() + block.size() ? block : std::span<std::byte>();
}

std::optional<std::span<std::byte>> CoreMemory::scratchAt(Address address) const {
  if (!scratch_) return std::nullopt;
  Address start = scratch_->address();
  const size_t offset = reinterpret_cast<uintptr_t>(address) - reinterpret_cast<uintptr_t>(start);
  if (offset < kL1dBytes) return std::span(start, l1dScratchBytes());
  if (offset < kL1dBytes + l2Bytes()) return std::span(start + kL1dBytes, l2ScratchBytes());
  return std::nullopt;
}

}  // namespace lockstep
