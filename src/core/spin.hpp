// Short waits. Going to sleep and being woken takes tens of microseconds, far longer than most of ours last.
#pragma once

#include <mutex>

#include "core/process.hpp"

namespace lockstep {

inline void relaxProcessor() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  __builtin_arm_yield();
#endif
}

/// Polls `condition` for about `nanoseconds`, and returns whether it came to hold.
template <class Condition>
bool spinUntil(uint64_t nanoseconds, Condition&& condition) {
  constexpr int kPollsPerClockRead = 16;
  for (uint64_t deadline = 0;;) {
    for (int i = 0; i < kPollsPerClockRead; ++i) {
      if (condition()) return true;
      relaxProcessor();
    }
    const uint64_t now = nowNanoseconds();
    if (deadline == 0) deadline = now + nanoseconds;
    if (now >= deadline) return false;
  }
}

/// A mutex that is held for a few instructions at a time.
class BriefMutex {
 public:
  void lock() {
    constexpr uint64_t kSpinNanoseconds = 2000;
    if (!spinUntil(kSpinNanoseconds, [&] { return mutex_.try_lock(); })) mutex_.lock();
  }
  void unlock() { mutex_.unlock(); }

 private:
  std::mutex mutex_;
};

}  // namespace lockstep
