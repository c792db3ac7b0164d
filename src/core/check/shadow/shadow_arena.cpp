#include "core/check/shadow/shadow_arena.hpp"

#include <algorithm>
#include <atomic>
#include <bit>
#include <mutex>

namespace lockstep {

struct ShadowArena::Pool {
  std::mutex mutex;
  std::vector<std::unique_ptr<Chunk>> idle;
  std::atomic<size_t> busyCount = 0;
};

/// Never destroyed: the application's static destructors may still launch kernels.
ShadowArena::Pool& ShadowArena::pool() {
  static auto* const instance = new Pool;
  return *instance;
}

ShadowArena::~ShadowArena() {
  const std::lock_guard lock(pool().mutex);
  pool().busyCount -= chunks_.size();
  std::ranges::move(chunks_, std::back_inserter(pool().idle));
}

bool ShadowArena::isTight() {
  constexpr size_t kGenerousBytes = size_t{96} << 20;
  return pool().busyCount.load(std::memory_order_relaxed) > kGenerousBytes / sizeof(Chunk);
}

void ShadowArena::addChunk() {
  const std::lock_guard lock(pool().mutex);
  if (pool().idle.empty()) pool().idle.push_back(std::make_unique_for_overwrite<Chunk>());
  chunks_.push_back(std::move(pool().idle.back()));
  pool().idle.pop_back();
  ++pool().busyCount;
  usedWords_ = 0;
}

uint64_t* ShadowArena::allocate(size_t words) {
  std::vector<uint64_t*>& released = released_[std::bit_width(words - 1)];
  uint64_t* memory = nullptr;
  if (released.empty()) {
    if (usedWords_ + std::bit_ceil(words) > kChunkWords) addChunk();
    memory = &chunks_.back()->words[usedWords_];
    usedWords_ += std::bit_ceil(words);
  } else {
    memory = released.back();
    released.pop_back();
  }
  std::fill_n(memory, words, 0);
  return memory;
}

void ShadowArena::release(uint64_t* memory, size_t words) {
  released_[std::bit_width(words - 1)].push_back(memory);
}

}  // namespace lockstep
