#pragma once

#include <functional>
#include <mutex>
#include <vector>

namespace lockstep {

/// The application's callbacks for the end of a context or a memory object.
class DestructorCallbacks {
 public:
  void add(std::function<void()> callback) {
    const std::lock_guard lock(mutex_);
    callbacks_.push_back(std::move(callback));
  }

  /// The standard wants the latest first.
  void run() {
    for (; !callbacks_.empty(); callbacks_.pop_back()) callbacks_.back()();
  }

 private:
  std::mutex mutex_;
  std::vector<std::function<void()>> callbacks_;
};

}  // namespace lockstep
