#pragma once

#include "core/check/fault.hpp"
#include "core/check/shadow/group_order.hpp"

namespace lockstep {

class CheckedCall;

/// One lane's access, or the part of it that is at fault.
struct LaneAccess {
  Stamp stamp = 0;
  uint32_t object = kNoObject;
  uint64_t address = 0;
  uint64_t size = 0;
};

/// The number of work-items along each dimension of a group, which may be a smaller last one.
Extent sizeOfGroup(const LaunchHeader& header, const Extent& group);

/// Turns stamps and addresses into faults that name work-items and objects.
struct ShadowReporter {
  void race(const LaneAccess& access, Stamp earlier) const;
  void unwrittenRead(const LaneAccess& access) const;
  /// `now` is any stamp of the group.
  void parting(const Parting& parting, Stamp now) const;

  FaultAccess accessOf(Stamp stamp) const;
  /// The address of a global object, or of a local one of the running group.
  uint64_t beginOf(uint32_t id) const;

  CheckedCall* call = nullptr;
  uint64_t localVariables = 0;  ///< their address
  uint64_t localArguments = 0;

 private:
  Extent globalIdOf(uint64_t group, uint64_t item) const;
  Fault faultAt(FaultKind kind, const LaneAccess& access) const;
};

}  // namespace lockstep
