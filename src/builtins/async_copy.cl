// Asynchronous copies. The work-items share the copy out among them at once, and waiting for it is a barrier.
#include "builtins/work_group.h"

// Neighbouring work-items copy neighbouring elements, so the accesses are contiguous.
#define COPY_LOOP(Type, toSpace, fromSpace)                                                                 \
  SHARED_HELPER void copy(toSpace Type* to, size_t toStride, const fromSpace Type* from, size_t fromStride, \
                          size_t count) {                                                                   \
    for (size_t first = 0; first < count; first += itemsInGroup()) {                                        \
      const size_t i = first + get_local_linear_id();                                                       \
      if (i < count) to[i * toStride] = from[i * fromStride];                                               \
    }                                                                                                       \
  }

// clang-format off
// The elements are copied as type `Stored`: the standard has three components copied as four.
#define COPIES(Type, Stored)                                                                                    \
  BUILTIN event_t async_work_group_strided_copy(local Type* to, const global Type* from, size_t count,          \
                                                size_t stride, event_t event) {                                 \
    copy((local Stored*)to, 1, (const global Stored*)from, stride, count);                                      \
    return event;                                                                                               \
  }                                                                                                             \
  BUILTIN event_t async_work_group_strided_copy(global Type* to, const local Type* from, size_t count,          \
                                                size_t stride, event_t event) {                                 \
    copy((global Stored*)to, stride, (const local Stored*)from, 1, count);                                      \
    return event;                                                                                               \
  }                                                                                                             \
  BUILTIN event_t async_work_group_copy(local Type* to, const global Type* from, size_t count, event_t event) { \
    return async_work_group_strided_copy(to, from, count, 1, event);                                            \
  }                                                                                                             \
  BUILTIN event_t async_work_group_copy(global Type* to, const local Type* from, size_t count, event_t event) { \
    return async_work_group_strided_copy(to, from, count, 1, event);                                            \
  }                                                                                                             \
  BUILTIN void prefetch(const global Type*, size_t) {}

#define UNPADDED_COPIES(Type) COPY_LOOP(Type, local, global) COPY_LOOP(Type, global, local) COPIES(Type, Type)
#define ALL_COPIES(T)                                                                          \
  UNPADDED_COPIES(T) UNPADDED_COPIES(T##2) UNPADDED_COPIES(T##4) UNPADDED_COPIES(T##8)         \
  UNPADDED_COPIES(T##16) COPIES(T##3, T##4)
// clang-format on

FOR_EACH_TYPE(ALL_COPIES)

BUILTIN void wait_group_events(int, generic event_t*) {
  __ls_barrier();
}

BUILTIN void wait_group_events(int, private event_t*) {
  __ls_barrier();
}
