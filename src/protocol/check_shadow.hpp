// The hooks through which a checked variant feeds the runtime's shadow memory. See check.hpp for the rest.
#pragma once

#include <cstdint>

namespace lockstep {

/// A hook for a vector of work-items ends in two parameters: a bit for each active lane, and rows of 64-bit values.
inline constexpr unsigned kMostHookLanes = 32;
using LaneRow = uint64_t[kMostHookLanes];

enum AccessMode : uint32_t {
  kAccessWrites = 1U << 0,
  kAccessIsAtomic = 1U << 1,
  kAccessNeedsValue = 1U << 2,  ///< the bytes must have been written
  kAccessHasValue = 1U << 3,    ///< the rows hold what it writes
  kAccessIsAsync = 1U << 4,     ///< part of an asynchronous copy
  kAccessMayRelease = 1U << 5,  ///< an atomic that publishes it may follow
  kAccessMayAcquire = 1U << 6,  ///< it may follow an atomic that saw another item's release
  kAccessIsLocal = 1U << 7,
  kAccessIsGeneric = 1U << 8,  ///< only the address tells which memory it is in
};

/// The bits of cl_mem_fence_flags, and one more for wait_group_events.
enum FenceBits : uint32_t {
  kFenceLocal = 1U << 0,
  kFenceGlobal = 1U << 1,
  kFenceCopies = 1U << 8,
};

/// Bit n says that reads of the object with id n have to be shown. The last bit stands for all further ids.
using CheckWatchedHook = uint64_t (*)(void* context);
inline constexpr char kCheckWatched[] = "__check_watched";
inline constexpr unsigned kLastWatchedBit = 63;

/// Work-items of the group with this id start. Its local variables lie at `arena`, and its `local` arguments follow
/// after `variableBytes`.
using CheckEnterHook = void (*)(void* context, uint64_t x, uint64_t y, uint64_t z, uint64_t arena,
                                uint64_t variableBytes, uint32_t active, const LaneRow* rows);
inline constexpr char kCheckEnter[] = "__check_enter";

// In the rest, the first row has the linear local id.

/// Comes just before an access that is in bounds. The upper half of the first row has the object's id. The further rows
/// are the address, then the size if `size` is 0, or else the words of the value if there is one.
using CheckAccessHook = void (*)(void* context, uint32_t site, uint32_t mode, uint64_t size, uint32_t active,
                                 const LaneRow* rows);
inline constexpr char kCheckAccess[] = "__check_access";

/// Comes before a barrier. The further rows are its FenceBits, and a hash of the iterations of the loops around it.
using CheckArriveHook = void (*)(void* context, uint32_t site, uint32_t active, const LaneRow* rows);
inline constexpr char kCheckArrive[] = "__check_arrive";

/// Comes after a barrier, with no rows.
using CheckResumeHook = void (*)(void* context, uint32_t active, const LaneRow* rows);
inline constexpr char kCheckResume[] = "__check_resume";

/// Comes after a sub-group's barrier. The second row has its FenceBits.
using CheckSubGroupHook = void (*)(void* context, uint32_t active, const LaneRow* rows);
inline constexpr char kCheckSubGroupBarrier[] = "__check_sub_group_barrier";

}  // namespace lockstep
