// State that must survive the application's exit and must not survive its forks.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>

namespace lockstep {

/// Differs between a process and a child that it forks.
uint32_t processGeneration();

/// The process's one T, made at first use. It is never destroyed, so it is safe to use while the application exits.
/// A forked child gets a new one, as the parent's may be locked by threads that the child lacks.
/// T's constructor must have no side effects: threads that race to make it discard all but one.
template <class T>
T& perProcess() {
  struct Instance {
    uint32_t generation;
    const Instance* inherited;
    T value{};
  };
  static constinit std::atomic<Instance*> current = nullptr;
  Instance* seen = current.load(std::memory_order_acquire);
  if (seen != nullptr && seen->generation == processGeneration()) return seen->value;
  auto* made = new Instance{processGeneration(), seen};
  if (current.compare_exchange_strong(seen, made)) return made->value;
  delete made;
  return seen->value;
}

/// Starts a detached thread that takes none of the application's asynchronous signals. `name` has at most 15
/// characters.
void startThread(const char* name, std::function<void()> body);

/// The clock of profiling and of the timer queries.
uint64_t nowNanoseconds();

}  // namespace lockstep
