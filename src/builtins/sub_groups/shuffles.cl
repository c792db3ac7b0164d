// The sub-group functions that pass on another work-item's value.
#include "builtins/sub_groups/lanes.h"

#define BROADCAST_COMPONENT(i) sub_group_broadcast(x.s##i, lane)
#define VECTOR_BROADCAST(N, T)                          \
  BUILTIN T##N sub_group_broadcast(T##N x, uint lane) { \
    return BUILD_VECTOR(T, N, BROADCAST_COMPONENT);     \
  }
#define NON_UNIFORM_BROADCAST(N, T)                                 \
  BUILTIN T##N sub_group_non_uniform_broadcast(T##N x, uint lane) { \
    __ls_sub_group_gather();                                        \
    return sub_group_broadcast(x, lane);                            \
  }

#define SHUFFLES(T)                                                                        \
  BUILTIN T sub_group_broadcast(T x, uint lane) {                                          \
    return fromLane(x, lane);                                                              \
  }                                                                                        \
  FOR_EACH_VECTOR_WIDTH(VECTOR_BROADCAST, T)                                               \
  FOR_EACH_WIDTH(NON_UNIFORM_BROADCAST, T)                                                 \
  BUILTIN T sub_group_broadcast_first(T x) {                                               \
    __ls_sub_group_gather();                                                               \
    return fromLane(x, firstActiveLane());                                                 \
  }                                                                                        \
  BUILTIN T sub_group_shuffle(T x, uint lane) {                                            \
    __ls_sub_group_gather();                                                               \
    return fromLane(x, lane);                                                              \
  }                                                                                        \
  BUILTIN T sub_group_shuffle_xor(T x, uint mask) {                                        \
    return sub_group_shuffle(x, ownLane() ^ mask);                                         \
  }                                                                                        \
  BUILTIN T sub_group_shuffle_up(T x, uint delta) {                                        \
    return sub_group_shuffle(x, ownLane() - delta);                                        \
  }                                                                                        \
  BUILTIN T sub_group_shuffle_down(T x, uint delta) {                                      \
    return sub_group_shuffle(x, ownLane() + delta);                                        \
  }                                                                                        \
  BUILTIN T sub_group_rotate(T x, int delta) {                                             \
    return sub_group_shuffle(x, rotatedLane(delta));                                       \
  }                                                                                        \
  BUILTIN T sub_group_clustered_rotate(T x, int delta, uint size) {                        \
    return sub_group_shuffle(x, (ownLane() & -size) | ((ownLane() + delta) & (size - 1))); \
  }

// A rotation wraps at the launch's largest sub-group. That is narrower than a shuffle only in a small work-group.
HELPER uint rotatedLane(int delta) {
  const int size = get_max_sub_group_size();
  if (size == (int)__ls_sub_group_width()) return ownLane() + delta;
  return (ownLane() + delta % size + size) % size;
}

FOR_EACH_TYPE(SHUFFLES)
