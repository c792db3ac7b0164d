// The work-group functions, which exchange values through the group's scratch memory.
//
// It holds one result, then a slot for each work-item. On return from any function here, all reads of the slots are
// complete, so the next may fill them at once. The result is only ever written after a barrier.
#include "builtins/work_group.h"

#define RESULT(T) (*(local T*)__ls_group_scratch())
#define SLOTS(T) ((local T*)((local char*)__ls_group_scratch() + 64))

// A reduction first folds the slots into this many, a vector at a time.
enum { kColumns = 16 };

#define REDUCE_AND_SCAN(T, operation, identity)                                                    \
  BUILTIN T work_group_reduce_##operation(T x) {                                                   \
    const int item = itemInGroup(), count = itemsInGroup();                                        \
    local T* slots = SLOTS(T);                                                                     \
    slots[item] = x;                                                                               \
    __ls_barrier();                                                                                \
    if (item < kColumns) {                                                                         \
      for (int row = kColumns; row < count; row += kColumns) {                                     \
        if (row + item < count) x = combine_##operation(x, slots[row + item]);                     \
      }                                                                                            \
      slots[item] = x;                                                                             \
    }                                                                                              \
    __ls_barrier();                                                                                \
    if (item == 0) {                                                                               \
      T total = slots[0];                                                                          \
      for (int i = 1; i < min(count, kColumns); ++i) total = combine_##operation(total, slots[i]); \
      RESULT(T) = total;                                                                           \
    }                                                                                              \
    __ls_barrier();                                                                                \
    return RESULT(T);                                                                              \
  }                                                                                                \
  HELPER T scanByDoubling_##operation(T x) {                                                       \
    const int item = itemInGroup();                                                                \
    local T* slots = SLOTS(T);                                                                     \
    for (int distance = 1;; distance *= 2) {                                                       \
      slots[item] = x;                                                                             \
      __ls_barrier();                                                                              \
      const bool done = distance >= itemsInGroup();                                                \
      const int source = item - (done ? 1 : distance);                                             \
      const T before = source < 0 ? (T)identity : slots[source];                                   \
      __ls_barrier();                                                                              \
      if (done) return before;                                                                     \
      x = combine_##operation(before, x);                                                          \
    }                                                                                              \
  }                                                                                                \
  BUILTIN T work_group_scan_exclusive_##operation(T x) {                                           \
    if (__ls_has_item_threads()) return scanByDoubling_##operation(x);                             \
    const int item = itemInGroup(), count = itemsInGroup();                                        \
    local T* slots = SLOTS(T);                                                                     \
    slots[item] = x;                                                                               \
    __ls_barrier();                                                                                \
    if (item == 0) {                                                                               \
      T total = identity;                                                                          \
      for (int i = 0; i < count; ++i) {                                                            \
        const T next = slots[i];                                                                   \
        slots[i] = total;                                                                          \
        total = combine_##operation(total, next);                                                  \
      }                                                                                            \
    }                                                                                              \
    __ls_barrier();                                                                                \
    const T before = slots[item];                                                                  \
    __ls_barrier();                                                                                \
    return before;                                                                                 \
  }                                                                                                \
  BUILTIN T work_group_scan_inclusive_##operation(T x) {                                           \
    const T before = work_group_scan_exclusive_##operation(x);                                     \
    return combine_##operation(before, x);                                                         \
  }

#define COLLECTIVES(T, lowest, highest)                                                                     \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y, size_t z) {                                   \
    if (itemInGroup() == (int)((z * __ls_local_size(1) + y) * __ls_local_size(0) + x)) SLOTS(T)[0] = value; \
    __ls_barrier();                                                                                         \
    const T result = SLOTS(T)[0];                                                                           \
    __ls_barrier();                                                                                         \
    return result;                                                                                          \
  }                                                                                                         \
  BUILTIN T work_group_broadcast(T value, size_t x, size_t y) {                                             \
    return work_group_broadcast(value, x, y, 0);                                                            \
  }                                                                                                         \
  BUILTIN T work_group_broadcast(T value, size_t x) {                                                       \
    return work_group_broadcast(value, x, 0, 0);                                                            \
  }                                                                                                         \
  FOR_EACH_OPERATION(REDUCE_AND_SCAN, T, lowest, highest)

FOR_EACH_COLLECTIVE_TYPE(COLLECTIVES)
COLLECTIVES(half, -INFINITY, INFINITY)

BUILTIN int work_group_all(int predicate) {
  return work_group_reduce_min((int)(predicate != 0));
}

BUILTIN int work_group_any(int predicate) {
  return work_group_reduce_max((int)(predicate != 0));
}
