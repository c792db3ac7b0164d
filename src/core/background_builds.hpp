// Runs builds that nobody waits for, on threads that exist only while there are some.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <memory>
#include <stop_token>

namespace lockstep {

/// Says how much a build is needed, which decides its place in the queue, and lets it be called off.
class BuildDemand {
 public:
  /// `gain` is the part of a kernel's time that the build is expected to save.
  explicit BuildDemand(double gain);

  /// A kernel has just run for this long without the build's result.
  void add(double seconds);
  /// The time that the result would have saved, for each second since the build was ordered.
  double urgency() const;
  /// Whether the launches that the build is for have stopped coming.
  bool isStale() const;

  std::stop_source stop;

 private:
  const double gain_;
  const uint64_t orderedAt_;
  std::atomic<uint64_t> neededAt_;
  std::atomic<double> seconds_ = 0;
};

/// Must not throw, and must return soon once a stop is requested: by its demand, because that has gone stale in the
/// queue, or because the process exits.
using BackgroundBuild = std::function<void(const std::stop_token&)>;

/// False if the build is dropped, as it is when no thread can be started.
bool buildInBackground(BackgroundBuild build, std::shared_ptr<BuildDemand> demand);

/// For a guess, which is dropped unless it can start at once.
void buildIfIdle(BackgroundBuild build);

/// Whether any build is running or waiting.
bool isBuildingInBackground();

}  // namespace lockstep
