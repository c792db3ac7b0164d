// The threads that run commands and share out their loops. None starts before there is work for it.
#pragma once

#include <cstdint>

namespace lockstep {

/// Work that one thread starts.
class Task {
 public:
  /// Returns a task that has become ready through this one, if any; the caller has to run or post it.
  virtual Task* run() noexcept = 0;

  Task* nextPosted = nullptr;  ///< for the pool's use

 protected:
  ~Task() = default;
};

/// What a waiting thread waits for.
class Goal {
 public:
  virtual bool reached() const = 0;
  /// Whether the goal cannot be reached before `task` has run. Any other task might hold the waiter up.
  virtual bool needs(const Task& task) const = 0;

 protected:
  ~Goal() = default;
};

/// A borrowed callable that runs the indices from `begin` up to `end`. It must not throw.
class LoopBody {
 public:
  template <class F>
  LoopBody(const F& body)
      : body_(&body),
        call_([](const void* f, uint64_t begin, uint64_t end) { (*static_cast<const F*>(f))(begin, end); }) {}
  void operator()(uint64_t begin, uint64_t end) const { call_(body_, begin, end); }

 private:
  const void* body_;
  void (*call_)(const void*, uint64_t, uint64_t);
};

namespace pool {

/// Has a worker run `task`, which stays alive until then.
void post(Task& task);

/// Runs `task` on this thread, and posts what it makes ready.
void runHere(Task& task);

/// Runs `body` over [0, count) on the calling thread and others, `maxThreads` in all, and returns when all is done.
/// Each thread starts on the same share from one loop to the next, and then takes from the others' shares. Ranges begin
/// at multiples of `grain`, the least that is worth a call; they are longer while much is left. A loop of one grain is
/// a plain call. The threads may be the application's: `body` cannot count on their stack or floating-point mode.
void parallelFor(uint64_t count, uint64_t grain, unsigned maxThreads, LoopBody body);

/// Does the pool's work until `goal` is reached, or there has been none for a moment and the caller had better sleep.
void helpToward(const Goal& goal);

}  // namespace pool
}  // namespace lockstep
