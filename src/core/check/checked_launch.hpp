#pragma once

#include <deque>
#include <shared_mutex>

#include "core/check/fault_tally.hpp"
#include "core/check/shadow/launch_shadow.hpp"
#include "core/launch.hpp"

namespace lockstep {

/// What the checker knows about one launch while it runs: its objects and its faults. All faults are published by the
/// time that it is destroyed. Any number of threads may call it at once.
class CheckedLaunch {
 public:
  /// `localBytes` has the size of each `local` argument at its index.
  CheckedLaunch(const ProgramInfo& program, const KernelInfo& kernel, const Launch& launch,
                std::span<const size_t> localBytes);

  const FaultScene& scene() const { return tally_.scene(); }
  const KernelInfo& kernel() const { return scene().kernel; }
  const LaunchHeader& header() const { return scene().header; }
  /// By index. Those that are no pointers or images, or are null, have no role.
  std::span<const CheckedObject> arguments() const { return arguments_; }

  /// The global object that holds `address` or lies near it, and its id; see kCheckFind.
  ObjectBounds find(uint64_t address);
  /// Gives an id to an object that is no argument.
  ObjectBounds admit(const CheckedObject& object);
  /// The object behind any id. `traits` are those of the variant that names it.
  CheckedObject objectOf(uint32_t id, const CheckTraits& traits) const;

  LaunchShadow& shadow() { return shadow_; }

  /// `count` is how often it has happened.
  void report(const Fault& fault, uint64_t count = 1) noexcept { tally_.add(fault, count); }

 private:
  std::vector<CheckedObject> arguments_;
  uint64_t programVariableBytes_;
  mutable std::shared_mutex mutex_;
  std::deque<CheckedObject> others_;  ///< from kFirstLaunchObject on
  std::map<std::tuple<uint64_t, uint64_t, ObjectRole>, uint32_t> otherIds_;
  FaultTally tally_;
  LaunchShadow shadow_;
};

ObjectBounds boundsOf(const CheckedObject& object, uint32_t id);

}  // namespace lockstep
