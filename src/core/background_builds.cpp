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
  void add(BackgroundBuild build, bool urgent) {
    const std::scoped_lock lock(mutex_);
    if (exit_.stop_requested()) return;
    if (threadCount_ < kMaxThreads) {
      startThread("lockstep-tune", [this] { work(); });
      ++threadCount_;
    }
    (urgent ? urgent_ : others_).push_back(std::move(build));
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

void buildInBackground(BackgroundBuild build, bool urgent) {
  [[maybe_unused]] static const int stopsAtExit = std::atexit([] { perProcess<BuildQueue>().stop(); });
  perProcess<BuildQueue>().add(std::move(build), urgent);
}

bool isBuildingInBackground() {
  return perProcess<BuildQueue>().isBusy();
}

}  // namespace lockstep
