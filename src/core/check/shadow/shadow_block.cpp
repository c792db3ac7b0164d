#include "core/check/shadow/shadow_block.hpp"

#include <thread>
#include <utility>

#include "core/spin.hpp"

namespace lockstep {
namespace {

// A packed plane holds the differences between stamps that lie `lag` cells apart, as runs of equal ones.
// Its words are the lag and the number of runs, and then the length and the difference of each run.

size_t packedWords(size_t runs) {
  return 2 + (2 * runs);
}

template <class Visit>
void forEachRun(std::span<const Stamp> plane, size_t lag, Visit visit) {
  const auto difference = [&](size_t cell) { return plane[cell] - (cell >= lag ? plane[cell - lag] : 0); };
  for (size_t first = 0, end = 1; first < plane.size(); first = end++) {
    const Stamp step = difference(first);
    while (end < plane.size() && difference(end) == step) ++end;
    visit(end - first, step);
  }
}

/// Null if that would save too little.
uint64_t* packPlane(std::span<const Stamp> plane, ShadowArena& arena) {
  size_t bestLag = 0;
  size_t fewestRuns = plane.size() / 4;
  // The lags of an element for each item, of pixels, and of rows of two-dimensional groups.
  for (const size_t lag : {1, 2, 3, 4, 8, 16}) {
    size_t runs = 0;
    forEachRun(plane, lag, [&](size_t, Stamp) { ++runs; });
    if (runs < fewestRuns) bestLag = lag;
    fewestRuns = std::min(fewestRuns, runs);
    if (fewestRuns <= plane.size() / 16) break;
  }
  if (bestLag == 0) return nullptr;
  uint64_t* packed = arena.allocate(packedWords(fewestRuns));
  uint64_t* next = packed;
  const auto append = [&](uint64_t first, uint64_t second) {
    *next++ = first;
    *next++ = second;
  };
  append(bestLag, fewestRuns);
  forEachRun(plane, bestLag, append);
  return packed;
}

void unpackPlane(const uint64_t* packed, Stamp* plane) {
  const size_t lag = packed[0];
  size_t cell = 0;
  for (const uint64_t* run = packed + 2; run != packed + packedWords(packed[1]); run += 2) {
    for (const size_t end = cell + run[0]; cell < end; ++cell)
      plane[cell] = run[1] + (cell >= lag ? plane[cell - lag] : 0);
  }
}

}  // namespace

void ShadowBlock::lockSlowly() {
  constexpr uint64_t kSpinNanoseconds = 2000;
  const auto takes = [&] {
    return !isLocked_.load(std::memory_order_relaxed) && !isLocked_.exchange(true, std::memory_order_acquire);
  };
  while (!spinUntil(kSpinNanoseconds, takes)) std::this_thread::yield();
}

Stamp* ShadowBlock::makePlane(unsigned kind, unsigned which, ShadowArena& arena) {
  Stamp*& plane = planes_[(2 * kind) + which];
  if (plane == nullptr) plane = arena.allocate(cellCount());
  return plane;
}

void ShadowBlock::refine(unsigned shift, ShadowArena& arena) {
  for (Stamp*& plane : planes_) {
    if (plane == nullptr) continue;
    Stamp* finer = arena.allocate(kBytes >> shift);
    for (size_t cell = 0; cell < kBytes >> shift; ++cell) finer[cell] = plane[cell >> (cellShift_ - shift)];
    arena.release(std::exchange(plane, finer), cellCount());
  }
  cellShift_ = shift;
}

void ShadowBlock::clear() {
  for (Stamp* plane : planes_) {
    if (plane != nullptr) std::fill_n(plane, cellCount(), 0);
  }
}

void ShadowBlock::pack(ShadowArena& arena) {
  for (unsigned index = 0; index < kPlanes; ++index) {
    Stamp*& plane = planes_[index];
    uint64_t* packed = plane != nullptr ? packPlane({plane, cellCount()}, arena) : nullptr;
    if (packed == nullptr) continue;
    arena.release(std::exchange(plane, packed), cellCount());
    packedPlanes_ |= 1U << index;
  }
}

bool ShadowBlock::unpack(ShadowArena& arena) {
  for (unsigned left = std::exchange(packedPlanes_, 0); left != 0; left &= left - 1) {
    Stamp*& plane = planes_[std::countr_zero(left)];
    uint64_t* packed = std::exchange(plane, arena.allocate(cellCount()));
    unpackPlane(packed, plane);
    arena.release(packed, packedWords(packed[1]));
  }
  constexpr unsigned kMostUnpackings = 4;
  return ++unpackCount_ < kMostUnpackings;
}

}  // namespace lockstep
