#pragma once

#include <atomic>
#include <map>
#include <mutex>

#include "core/check/fault_report.hpp"

namespace lockstep {

/// Collects the faults of one launch by site, and publishes for each that of the lowest work-item, so that the report
/// does not depend on the order of the threads. That happens at its end, and before if the launch lasts, since a
/// faulty kernel may never end. Any number of threads may call it at once.
class FaultTally {
 public:
  explicit FaultTally(const FaultScene& scene) : scene_(scene) {}
  FaultTally(const FaultTally&) = delete;
  FaultTally& operator=(const FaultTally&) = delete;
  ~FaultTally();

  const FaultScene& scene() const { return scene_; }
  void add(const Fault& fault, uint64_t count) noexcept;

 private:
  class Watcher;
  using Site = std::tuple<FaultKind, const CheckSite*, const CheckSite*, const char*, const char*>;
  struct Entry {
    Fault lowest;
    uint64_t count = 0;
  };

  void publishAll() noexcept;

  const FaultScene scene_;
  std::atomic_flag isWatched_;
  std::mutex mutex_;
  std::map<Site, Entry> entries_;
};

}  // namespace lockstep
