#include "devices/dsp/range_allocator.hpp"

#include <algorithm>
#include <cstdint>

namespace lockstep {
namespace {

/// How much of a gap is left from its first aligned address on.
size_t alignedRoom(const std::byte* start, size_t bytes, size_t alignment) {
  return bytes - std::min(bytes, -reinterpret_cast<uintptr_t>(start) % alignment);
}

}  // namespace

RangeAllocator::RangeAllocator(std::byte* start, size_t bytes) {
  if (bytes != 0) gaps_[start] = bytes;
}

std::byte* RangeAllocator::allocate(size_t bytes, size_t alignment) {
  if (bytes == 0) return nullptr;
  for (auto gap = gaps_.begin(); gap != gaps_.end(); ++gap) {
    const size_t room = alignedRoom(gap->first, gap->second, alignment);
    if (room < bytes) continue;
    std::byte* block = gap->first + (gap->second - room);
    take(gap, block, bytes);
    return block;
  }
  return nullptr;
}

void RangeAllocator::take(Ranges::iterator gap, std::byte* start, size_t bytes) {
  const auto [gapStart, gapBytes] = *gap;
  const size_t before = start - gapStart;
  gaps_.erase(gap);
  if (before != 0) gaps_[gapStart] = before;
  if (before + bytes != gapBytes) gaps_[start + bytes] = gapBytes - before - bytes;
  blocks_[start] = bytes;
}

size_t RangeAllocator::sizeOf(std::byte* block) const {
  const auto found = blocks_.find(block);
  return found != blocks_.end() ? found->second : 0;
}

std::optional<std::span<std::byte>> RangeAllocator::blockAt(std::byte* address) const {
  const auto lastFrom = [&](const Ranges& ranges) {
    const auto next = ranges.upper_bound(address);
    return next != ranges.begin() ? std::span(std::prev(next)->first, std::prev(next)->second) : std::span<std::byte>();
  };
  if (const auto block = lastFrom(blocks_); !block.empty() && address <= block.data() + block.size()) return block;
  if (const auto gap = lastFrom(gaps_); address < gap.data() + gap.size()) return std::span<std::byte>();
  return std::nullopt;
}

bool RangeAllocator::resize(std::byte* block, size_t bytes) {
  const size_t oldBytes = sizeOf(block);
  const auto behind = gaps_.find(block + oldBytes);
  if (bytes > oldBytes + (behind != gaps_.end() ? behind->second : 0)) return false;
  free(block);
  take(std::prev(gaps_.upper_bound(block)), block, bytes);
  return true;
}

void RangeAllocator::free(std::byte* block) {
  const auto gap = gaps_.insert(blocks_.extract(block)).position;
  const auto joinNext = [&](Ranges::iterator first) {
    const auto next = std::next(first);
    if (next == gaps_.end() || first->first + first->second != next->first) return;
    first->second += next->second;
    gaps_.erase(next);
  };
  joinNext(gap);
  if (gap != gaps_.begin()) joinNext(std::prev(gap));
}

size_t RangeAllocator::largestFreeBytes(size_t alignment) const {
  size_t largest = 0;
  for (const auto [start, bytes] : gaps_) largest = std::max(largest, alignedRoom(start, bytes, alignment));
  return largest;
}

}  // namespace lockstep
