#include "core/background_builds.hpp"

#include <atomic>
#include <condition_variable>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "core/process.hpp"

namespace lockstep {
namespace {

/// Lets an application's two hottest kernels be tuned side by side, without crowding out the kernels themselves.
constexpr unsigned kMaxThreads = 2;

class BuildQueue {
 public:
  bool add(BackgroundBuild build, Urgency urgency) {
    const std::scoped_lock lock(mutex_);
    if (exit_.stop_requested()) return false;
    if (threadCount_ < kMaxThreads) {
      startThread("lockstep-build", [this] { work(); });
      ++threadCount_;
    } else if (urgency == Urgency::OnlyIfIdle) {
      return false;
    }
    (urgency == Urgency::Ordinary ? others_ : urgent_).push_back(std::move(build));
    return true;
  }

  bool isBusy() const { return threadCount_ > 0; }

  void stop() {
    exit_.request_stop();
    std::unique_lock lock(mutex_);
    threadLeft_.wait(lock, [this] { return !isBusy(); });
  }

 private:
  void work() {
    while (const BackgroundBuild build = takeOrLeave()) build(exit_.get_token());
  }

  BackgroundBuild takeOrLeave() {
    const std::scoped_lock lock(mutex_);
    auto& waiting = urgent_.empty() ? others_ : urgent_;
    if (waiting.empty() || exit_.stop_requested()) {
      --threadCount_;
      threadLeft_.notify_all();
      return nullptr;
    }
    BackgroundBuild build = std::move(waiting.front());
    waiting.pop_front();
    return build;
  }

  std::mutex mutex_;
  std::condition_variable threadLeft_;
  std::atomic<unsigned> threadCount_ = 0;
  std::deque<BackgroundBuild> urgent_;
  std::deque<BackgroundBuild> others_;
  std::stop_source exit_;
};

}  // namespace

bool buildInBackground(BackgroundBuild build, Urgency urgency) {
  [[maybe_unused]] static const int stopsAtExit = std::atexit([] { perProcess<BuildQueue>().stop(); });
  try {
    return perProcess<BuildQueue>().add(std::move(build), urgency);
  } catch (const std::exception&) {
    return false;
  }
}

bool isBuildingInBackground() {
  return perProcess<BuildQueue>().isBusy();
}

}  // namespace lockstep
