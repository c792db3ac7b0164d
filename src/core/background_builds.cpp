#include "core/background_builds.hpp"

#include <algorithm>
#include <condition_variable>
#include <cstdlib>
#include <mutex>
#include <optional>
#include <vector>

#include "core/machine.hpp"
#include "core/process.hpp"

namespace lockstep {
namespace {

constexpr uint64_t kStaleNanoseconds = 500'000'000;
/// Keeps a build that was ordered a moment ago from seeming urgent on the strength of one launch.
constexpr uint64_t kLeastAgeNanoseconds = 20'000'000;

/// Lets an application's hottest kernels be tuned side by side, without crowding out the kernels themselves.
uint64_t maxThreads() {
  return std::clamp<uint64_t>(machineLimits().processors / 4, 2, 4);
}

struct Job {
  BackgroundBuild build;
  std::shared_ptr<BuildDemand> demand;
};

class BuildQueue {
 public:
  bool add(Job job, bool mayWait) {
    const std::scoped_lock lock(mutex_);
    if (exit_.stop_requested()) return false;
    if (threadCount_ < maxThreads()) {
      startThread("lockstep-build", [this] { work(); });
      ++threadCount_;
    } else if (!mayWait) {
      return false;
    }
    waiting_.push_back(std::move(job));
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
    for (bool hasQueued = false; const std::optional<Job> job = takeOrLeave(); hasQueued = true) {
      std::stop_source& stop = job->demand->stop;
      const std::stop_callback stopAtExit(exit_.get_token(), [&] { stop.request_stop(); });
      if (hasQueued && job->demand->isStale()) stop.request_stop();
      job->build(stop.get_token());
    }
  }

  std::optional<Job> takeOrLeave() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty() || exit_.stop_requested()) {
      --threadCount_;
      threadLeft_.notify_all();
      return std::nullopt;
    }
    const auto chosen = std::ranges::max_element(waiting_, {}, [](const Job& job) { return job.demand->urgency(); });
    Job job = std::move(*chosen);
    waiting_.erase(chosen);
    return job;
  }

  std::mutex mutex_;
  std::condition_variable threadLeft_;
  std::atomic<unsigned> threadCount_ = 0;
  std::vector<Job> waiting_;
  std::stop_source exit_;
};

bool submit(Job job, bool mayWait) {
  [[maybe_unused]] static const int stopsAtExit = std::atexit([] { perProcess<BuildQueue>().stop(); });
  try {
    return perProcess<BuildQueue>().add(std::move(job), mayWait);
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

BuildDemand::BuildDemand(double gain) : gain_(gain), orderedAt_(nowNanoseconds()), neededAt_(orderedAt_) {}

void BuildDemand::add(double seconds) {
  seconds_ += seconds;
  neededAt_ = nowNanoseconds();
}

double BuildDemand::urgency() const {
  return gain_ * seconds_ / (1e-9 * static_cast<double>(nowNanoseconds() - orderedAt_ + kLeastAgeNanoseconds));
}

bool BuildDemand::isStale() const {
  return neededAt_ + kStaleNanoseconds < nowNanoseconds();
}

bool buildInBackground(BackgroundBuild build, std::shared_ptr<BuildDemand> demand) {
  return submit({std::move(build), std::move(demand)}, true);
}

void buildIfIdle(BackgroundBuild build) {
  submit({std::move(build), std::make_shared<BuildDemand>(1)}, false);
}

bool isBuildingInBackground() {
  return perProcess<BuildQueue>().isBusy();
}

}  // namespace lockstep
