// A parallel loop: its indices cut into one share for each thread, and the door through which threads join it.
#pragma once

#include <atomic>
#include <vector>

#include "core/thread_pool.hpp"

namespace lockstep {

/// Data that different threads write is kept this far apart; processors fetch cache lines in pairs.
inline constexpr size_t kNoSharingAlignment = 128;

/// Serves one loop after another and is never freed, so a thread may knock at any time.
class alignas(kNoSharingAlignment) SharedLoop {
 public:
  /// Lets `threads - 1` others join the calling thread, the owner. `task` is the one that the loop belongs to, or null.
  void open(uint64_t count, uint64_t grain, unsigned threads, const LoopBody& body, const Task* task);
  /// Admits no more threads, and waits until all have left.
  void close();

  /// False if the loop is closed or has enough threads. What follows is for the owner and those who have entered.
  bool tryEnter();
  bool hasRoom() const { return admits(door_.load(std::memory_order_relaxed)); }
  void leave();

  const Task* task() const { return task_; }
  /// Runs ranges until none is left: first those of the share that goes with `seat`.
  void work(unsigned seat);

  /// How many sleeping workers are still to be woken for this loop. Those who join pass the call on.
  std::atomic<int> workersToWake = 0;
  /// An application thread has joined.
  std::atomic<bool> hasGuest = false;

 private:
  struct alignas(8) Range {
    uint32_t begin;  ///< in grains
    uint32_t end;
  };
  struct alignas(kNoSharingAlignment) Share {
    std::atomic<Range> rest;
  };

  // The door has the number of threads inside in its low half, and how many may be in its high half.
  static constexpr int kCapacityShift = 16;
  static constexpr uint32_t kInsideMask = (1U << kCapacityShift) - 1;
  static bool admits(uint32_t door) { return (door & kInsideMask) < door >> kCapacityShift; }

  void drain(Share& share, bool fromFront);

  std::atomic<uint32_t> door_ = 0;
  unsigned threads_ = 0;
  uint64_t count_ = 0;
  uint64_t grain_ = 0;
  const LoopBody* body_ = nullptr;
  const Task* task_ = nullptr;
  std::vector<Share> shares_;
};

}  // namespace lockstep
