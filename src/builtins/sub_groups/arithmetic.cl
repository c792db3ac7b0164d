// Reductions and scans over the active work-items of a sub-group.
//
// Where a sub-group is a vector, they are primitives. Where it is threads, an inactive one cannot pass values on, so
// the active ones find each other by their ballot.
#include "builtins/sub_groups/lanes.h"

typedef enum LaneOperation Operation;

enum { kWholeSubGroup = 32 };

#define COMBINE_INTEGERS(T)                                          \
  SHARED_HELPER T combine(T x, T y, Operation operation) {           \
    switch (operation) {                                             \
      case kLaneAdd: return (ulong)x + (ulong)y;                     \
      case kLaneMul: return (ulong)x * (ulong)y;                     \
      case kLaneAnd: return x & y;                                   \
      case kLaneOr: return x | y;                                    \
      case kLaneXor: return x ^ y;                                   \
      case kLaneMin:                                                 \
      case kLaneUnsignedMin: return __builtin_elementwise_min(x, y); \
      default: return __builtin_elementwise_max(x, y);               \
    }                                                                \
  }
#define COMBINE_FLOATS(T)                                  \
  SHARED_HELPER T combine(T x, T y, Operation operation) { \
    switch (operation) {                                   \
      case kLaneAdd: return x + y;                         \
      case kLaneMul: return x * y;                         \
      case kLaneMin: return fmin(x, y);                    \
      default: return fmax(x, y);                          \
    }                                                      \
  }

// With gaps among the lanes, each step doubles the reach of `source`, a link to an earlier one.
#define ACROSS_THREADS(T)                                                                     \
  SHARED_HELPER T scanWithGaps(T x, Operation operation, uint lanes, uint size) {             \
    int source = highestOf(lanes & lanesBelow(ownLane()));                                    \
    for (uint distance = 1; distance < size; distance *= 2) {                                 \
      const T combined = combine(fromLane(x, source), x, operation);                          \
      const int further = fromLane(source, source);                                           \
      x = source < 0 ? x : combined;                                                          \
      source = source < 0 ? source : further;                                                 \
    }                                                                                         \
    return x;                                                                                 \
  }                                                                                           \
  SHARED_HELPER T scanThreads(T x, Operation operation) {                                     \
    const uint lanes = activeLanes();                                                         \
    if ((lanes & (lanes + 1)) != 0) return scanWithGaps(x, operation, lanes, kWholeSubGroup); \
    for (uint distance = 1; distance < kWholeSubGroup; distance *= 2) {                       \
      const T combined = combine(fromLane(x, ownLane() - distance), x, operation);            \
      x = ownLane() < distance ? x : combined;                                                \
    }                                                                                         \
    return x;                                                                                 \
  }                                                                                           \
  SHARED_HELPER T scanEarlierThreads(T x, Operation operation, T identity) {                  \
    const int source = highestOf(activeLanes() & lanesBelow(ownLane()));                      \
    const T before = fromLane(scanThreads(x, operation), source);                             \
    return source < 0 ? identity : before;                                                    \
  }                                                                                           \
  SHARED_HELPER T reduceThreads(T x, Operation operation, uint size) {                        \
    const uint lanes = activeLanes();                                                         \
    if (lanes != UINT_MAX) {                                                                  \
      const uint cluster = lanes & (lanesUpTo(size - 1) << (ownLane() & -size));              \
      return fromLane(scanWithGaps(x, operation, cluster, size), highestOf(cluster));         \
    }                                                                                         \
    for (uint distance = 1; distance < size; distance *= 2) {                                 \
      x = combine(x, fromLane(x, ownLane() ^ distance), operation);                           \
    }                                                                                         \
    return x;                                                                                 \
  }

// A minimum or maximum passes over NaNs.
#define OPERAND(x, operation, identity) ((operation == kLaneMin || operation == kLaneMax) && x != x ? identity : x)

#define ON_ANY_TARGET(T, isInteger)                                                                             \
  ACROSS_THREADS(T)                                                                                             \
  SHARED_HELPER T reduce(T x, Operation operation, T identity, uint size) {                                     \
    x = OPERAND(x, operation, identity);                                                                        \
    size = size < kWholeSubGroup ? size : kWholeSubGroup;                                                       \
    if (!__ls_has_item_threads()) return __ls_sub_group_reduce_##T(x, operation, identity, size);               \
    if (__ls_reduces_words() && isInteger && sizeof(T) <= 4 && operation != kLaneMul && size == kWholeSubGroup) \
      return __ls_sub_group_reduce_int((int)x, operation, 0, kWholeSubGroup);                                   \
    return reduceThreads(x, operation, size);                                                                   \
  }                                                                                                             \
  SHARED_HELPER T scan(T x, Operation operation, T identity, bool isExclusive) {                                \
    x = OPERAND(x, operation, identity);                                                                        \
    if (!__ls_has_item_threads()) return __ls_sub_group_scan_##T(x, operation, identity, isExclusive);          \
    return isExclusive ? scanEarlierThreads(x, operation, identity) : scanThreads(x, operation);                \
  }

FOR_EACH_INTEGER(COMBINE_INTEGERS)
FOR_EACH_WIDE_FLOAT(COMBINE_FLOATS)
FOR_EACH_INTEGER(ON_ANY_TARGET, true)
FOR_EACH_WIDE_FLOAT(ON_ANY_TARGET, false)

HELPER half reduce(half x, Operation operation, half identity, uint size) {
  return (half)reduce((float)x, operation, (float)identity, size);
}

HELPER half scan(half x, Operation operation, half identity, bool isExclusive) {
  return (half)scan((float)x, operation, (float)identity, isExclusive);
}

// `prologue` is a statement, and `operand` an expression of x.
#define FUNCTIONS(prefix, prologue, T, name, operation, identity, operand) \
  BUILTIN T prefix##reduce_##name(T x) {                                   \
    prologue;                                                              \
    return reduce(operand, operation, (T)(identity), kWholeSubGroup);      \
  }                                                                        \
  BUILTIN T prefix##scan_inclusive_##name(T x) {                           \
    prologue;                                                              \
    return scan(operand, operation, (T)(identity), false);                 \
  }                                                                        \
  BUILTIN T prefix##scan_exclusive_##name(T x) {                           \
    prologue;                                                              \
    return scan(operand, operation, (T)(identity), true);                  \
  }

#define NON_UNIFORM(T, name, operation, identity, operand)                                          \
  FUNCTIONS(sub_group_non_uniform_, __ls_sub_group_gather(), T, name, operation, identity, operand) \
  BUILTIN T sub_group_clustered_reduce_##name(T x, uint size) {                                     \
    __ls_sub_group_gather();                                                                        \
    return reduce(operand, operation, (T)(identity), size);                                         \
  }
#define UNIFORM_TOO(T, name, operation, identity)          \
  FUNCTIONS(sub_group_, , T, name, operation, identity, x) \
  NON_UNIFORM(T, name, operation, identity, x)

#define ARITHMETIC(T, minimum, maximum, lowest, highest) \
  UNIFORM_TOO(T, add, kLaneAdd, 0)                       \
  UNIFORM_TOO(T, min, minimum, highest)                  \
  UNIFORM_TOO(T, max, maximum, lowest)                   \
  NON_UNIFORM(T, mul, kLaneMul, 1, x)

#define INTEGER_OPERATIONS(T, minimum, maximum)          \
  ARITHMETIC(T, minimum, maximum, LOWEST(T), HIGHEST(T)) \
  NON_UNIFORM(T, and, kLaneAnd, -1, x)                   \
  NON_UNIFORM(T, or, kLaneOr, 0, x)                      \
  NON_UNIFORM(T, xor, kLaneXor, 0, x)

FOR_EACH_SIGNED(INTEGER_OPERATIONS, kLaneMin, kLaneMax)
FOR_EACH_UNSIGNED(INTEGER_OPERATIONS, kLaneUnsignedMin, kLaneUnsignedMax)
FOR_EACH_FLOAT(ARITHMETIC, kLaneMin, kLaneMax, -INFINITY, INFINITY)
NON_UNIFORM(int, logical_and, kLaneAnd, 1, x != 0)
NON_UNIFORM(int, logical_or, kLaneOr, 0, x != 0)
NON_UNIFORM(int, logical_xor, kLaneXor, 0, x != 0)
