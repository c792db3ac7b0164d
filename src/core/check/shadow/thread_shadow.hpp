#pragma once

#include <deque>

#include "core/check/shadow/launch_shadow.hpp"
#include "core/check/shadow/shadow_reporter.hpp"

namespace lockstep {

class DeviceChecks;

/// What one thread needs to check the work-groups that it runs. Its public functions are the hooks of check_shadow.hpp.
class ThreadShadow {
 public:
  explicit ThreadShadow(LaunchShadow& launch);

  /// Comes before the hooks of each call.
  void serve(CheckedCall& call);

  uint64_t watched() const { return watched_; }
  void enter(const Extent& group, uint64_t arena, uint64_t variableBytes);
  void access(uint32_t site, uint32_t mode, uint64_t size, uint32_t active, const LaneRow* rows);
  void arrive(uint32_t site, uint32_t active, const LaneRow* rows) { order_.arrive(site, active, rows); }
  void resume(uint32_t active);
  void passSubGroupBarrier(uint32_t active, const LaneRow* rows) { order_.passSubGroupBarrier(active, rows); }

  /// A host function has written these bytes for the running group. They count as written, and race with nothing.
  void noteWritten(uint64_t address, uint64_t size);
  /// The local or else the global object at `address`, with its `begin` in either case.
  CheckedObject objectAt(uint64_t address) const;

 private:
  template <bool kIsLocal, bool kIsPlainWrite>
  friend class AccessCheck;

  bool isLocal(uint64_t address) const { return address - reporter_.localVariables < localBytes_; }
  uint64_t findWatched() const;
  ShadowBlock& localBlock(uint64_t number);
  /// Locked and unpacked.
  ShadowBlock& globalBlock(uint64_t number, uint32_t object);
  void packOldBlocks();
  void showDevice(DeviceChecks& device, Stamp stamp, uint64_t size, uint32_t active, const LaneRow* rows) const;
  void checkWrittenBytes(Stamp stamp, uint32_t mode, uint64_t size, uint32_t active, const LaneRow* rows);

  LaunchShadow& launch_;
  const uint32_t checks_;
  ShadowArena arena_;
  BlockTable localTable_;
  BlockTable::Cursor localBlocks_{localTable_, arena_};
  BlockTable::Cursor globalBlocks_;
  std::deque<ShadowBlock*> packable_;  ///< the oldest first

  ShadowReporter reporter_;
  uint32_t firstSite_ = 0;
  uint64_t watched_ = 0;
  DeviceChecks* device_ = nullptr;

  GroupOrder order_;
  std::optional<Extent> group_;
  uint64_t groupsEntered_ = 0;
  uint64_t localBytes_ = 0;
};

}  // namespace lockstep
