#include "core/shared_loop.hpp"

#include <algorithm>
#include <limits>

#include "core/spin.hpp"

namespace lockstep {
namespace {

/// A thread takes this part of what is left of a share: long ranges at first, and short ones to finish level.
constexpr uint32_t kPartsOfRest = 4;
constexpr uint64_t kStragglerSpinNanoseconds = 200'000;

}  // namespace

void SharedLoop::open(uint64_t count, uint64_t grain, unsigned threads, const LoopBody& body, const Task* task) {
  if (shares_.size() < threads) shares_ = std::vector<Share>(threads);
  grain *= (count - 1) / grain / std::numeric_limits<uint32_t>::max() + 1;
  const uint64_t grains = (count - 1) / grain + 1;
  const auto border = [&](unsigned share) { return static_cast<uint32_t>(grains * share / threads); };
  for (unsigned i = 0; i < threads; ++i) shares_[i].rest.store({border(i), border(i + 1)}, std::memory_order_relaxed);
  threads_ = threads;
  count_ = count;
  grain_ = grain;
  body_ = &body;
  task_ = task;
  hasGuest.store(false, std::memory_order_relaxed);
  workersToWake.store(0, std::memory_order_relaxed);
  door_.store((threads - 1) << kCapacityShift, std::memory_order_release);
}

void SharedLoop::close() {
  door_.fetch_and(kInsideMask);
  if (spinUntil(kStragglerSpinNanoseconds, [&] { return door_.load() == 0; })) return;
  while (const uint32_t inside = door_.load()) door_.wait(inside);
}

bool SharedLoop::tryEnter() {
  uint32_t door = door_.load(std::memory_order_relaxed);
  while (admits(door)) {
    if (door_.compare_exchange_weak(door, door + 1)) return true;
  }
  return false;
}

void SharedLoop::leave() {
  if (door_.fetch_sub(1) == 1) door_.notify_all();
}

void SharedLoop::work(unsigned seat) {
  for (unsigned step = 0; step < threads_; ++step) drain(shares_[(seat + step) % threads_], step == 0);
}

// Others take from the back, so a share's own thread walks through memory in order and keeps most of it in its cache.
void SharedLoop::drain(Share& share, bool fromFront) {
  for (Range rest = share.rest.load(std::memory_order_relaxed); rest.begin != rest.end;) {
    const uint32_t length = std::max((rest.end - rest.begin) / kPartsOfRest, 1U);
    const uint32_t cut = fromFront ? rest.begin + length : rest.end - length;
    Range taken{rest.begin, cut};
    Range left{cut, rest.end};
    if (!fromFront) std::swap(taken, left);
    if (!share.rest.compare_exchange_weak(rest, left, std::memory_order_relaxed)) continue;
    const uint64_t begin = taken.begin * grain_;
    (*body_)(begin, begin + std::min(length * grain_, count_ - begin));
    rest = share.rest.load(std::memory_order_relaxed);
  }
}

}  // namespace lockstep
