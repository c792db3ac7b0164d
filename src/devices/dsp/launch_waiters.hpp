#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "core/thread_pool.hpp"

namespace lockstep {

/// Threads that run the commands of a chip's launches, which mostly wait for its cores. On the pool they would hold up
/// other commands, and no more launches could be under way than the host has processors.
/// Must never be destroyed once it has adopted a task.
class LaunchWaiters {
 public:
  /// False if the caller has to run the task: it is one of these threads, or none can be started.
  bool adopt(Task& task) noexcept;

 private:
  [[noreturn]] void serve();

  std::mutex mutex_;
  std::condition_variable hasTask_;
  std::deque<Task*> tasks_;
  size_t threads_ = 0;
  size_t idleThreads_ = 0;
};

}  // namespace lockstep
