#include "devices/dsp/launch_waiters.hpp"

#include "core/process.hpp"

namespace lockstep {
namespace {

/// Several for each core, since launches that wait for one sub-device should not keep another idle.
constexpr size_t kMaxThreads = 64;

constinit thread_local bool isWaiter = false;

}  // namespace

bool LaunchWaiters::adopt(Task& task) noexcept {
  if (isWaiter) return false;
  const std::lock_guard lock(mutex_);
  try {
    if (idleThreads_ <= tasks_.size() && threads_ < kMaxThreads) {
      startThread("lockstep-launch", [this] { serve(); });
      ++threads_;
      ++idleThreads_;
    }
    tasks_.push_back(&task);
  } catch (const std::exception&) {
    return false;
  }
  hasTask_.notify_one();
  return true;
}

void LaunchWaiters::serve() {
  isWaiter = true;
  std::unique_lock lock(mutex_);
  while (true) {
    hasTask_.wait(lock, [&] { return !tasks_.empty(); });
    Task* task = tasks_.front();
    tasks_.pop_front();
    --idleThreads_;
    lock.unlock();
    while (task != nullptr) task = task->run();
    lock.lock();
    ++idleThreads_;
  }
}

}  // namespace lockstep
