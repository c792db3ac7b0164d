// The functions of cl_khr_subgroups. Only the last sub-group of a work-group can be smaller than the others.
#include "builtins/work_group.h"

HELPER uint subGroupsOf(uint items) {
  return (items + __ls_sub_group_width() - 1) / __ls_sub_group_width();
}

HELPER uint itemsInEnqueuedGroup(void) {
  constant ulong* size = __ls_launch_header()->localSize;
  return (uint)(size[0] * size[1] * size[2]);
}

BUILTIN uint get_sub_group_id(void) {
  return (uint)itemInGroup() / __ls_sub_group_width();
}

BUILTIN uint get_sub_group_local_id(void) {
  return (uint)itemInGroup() % __ls_sub_group_width();
}

BUILTIN uint get_sub_group_size(void) {
  return min(__ls_sub_group_width(), itemsInGroup() - get_sub_group_id() * __ls_sub_group_width());
}

BUILTIN uint get_max_sub_group_size(void) {
  return min(__ls_sub_group_width(), itemsInEnqueuedGroup());
}

BUILTIN uint get_num_sub_groups(void) {
  return subGroupsOf(itemsInGroup());
}

BUILTIN uint get_enqueued_num_sub_groups(void) {
  return subGroupsOf(itemsInEnqueuedGroup());
}

BUILTIN int sub_group_all(int predicate) {
  return __ls_sub_group_ballot(!predicate) == 0;
}

BUILTIN int sub_group_any(int predicate) {
  return __ls_sub_group_ballot(predicate) != 0;
}

#define FROM_LANE_32(T)                                      \
  HELPER T fromLane(T x, uint lane) {                        \
    return as_##T(__ls_sub_group_shuffle(as_uint(x), lane)); \
  }
#define FROM_LANE_64(T)                                                         \
  HELPER T fromLane(T x, uint lane) {                                           \
    const ulong low = __ls_sub_group_shuffle((uint)as_ulong(x), lane);          \
    const ulong high = __ls_sub_group_shuffle((uint)(as_ulong(x) >> 32), lane); \
    return as_##T(high << 32 | low);                                            \
  }

FROM_LANE_32(int)
FROM_LANE_32(uint)
FROM_LANE_32(float)
FROM_LANE_64(long)
FROM_LANE_64(ulong)
FROM_LANE_64(double)

// The lane `distance` below this one, wrapping around, so that the first lanes also name a valid one.
HELPER uint laneBelow(uint distance) {
  return (get_sub_group_local_id() - distance) % __ls_sub_group_width();
}

// A scan looks only at lower lanes, which exist in a partial sub-group too.
#define REDUCE_AND_SCAN(T, operation, identity)                                         \
  HELPER T scanStep_##operation(T x, uint distance) {                                   \
    if (distance >= __ls_sub_group_width()) return x;                                   \
    const T combined = combine_##operation(fromLane(x, laneBelow(distance)), x);        \
    return get_sub_group_local_id() >= distance ? combined : x;                         \
  }                                                                                     \
  BUILTIN T sub_group_scan_inclusive_##operation(T x) {                                 \
    x = scanStep_##operation(x, 1);                                                     \
    x = scanStep_##operation(x, 2);                                                     \
    x = scanStep_##operation(x, 4);                                                     \
    x = scanStep_##operation(x, 8);                                                     \
    return scanStep_##operation(x, 16);                                                 \
  }                                                                                     \
  BUILTIN T sub_group_scan_exclusive_##operation(T x) {                                 \
    const T before = fromLane(sub_group_scan_inclusive_##operation(x), laneBelow(1));   \
    return get_sub_group_local_id() == 0 ? (T)identity : before;                        \
  }                                                                                     \
  BUILTIN T sub_group_reduce_##operation(T x) {                                         \
    return fromLane(sub_group_scan_inclusive_##operation(x), get_sub_group_size() - 1); \
  }

#define COLLECTIVES(T, lowest, highest)           \
  BUILTIN T sub_group_broadcast(T x, uint lane) { \
    return fromLane(x, lane);                     \
  }                                               \
  FOR_EACH_OPERATION(REDUCE_AND_SCAN, T, lowest, highest)

FOR_EACH_COLLECTIVE_TYPE(COLLECTIVES)
