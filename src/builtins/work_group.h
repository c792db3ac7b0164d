// What the functions that a whole work-group or sub-group calls together have in common.
#pragma once

#include "builtins/overloads.h"
#include "builtins/primitives.h"

HELPER int itemInGroup(void) {
  return (int)get_local_linear_id();
}

HELPER int itemsInGroup(void) {
  return (int)(__ls_local_size(0) * __ls_local_size(1) * __ls_local_size(2));
}

// Expands M(T, lowest, highest) for the types that can be reduced, scanned and broadcast.
// clang-format off
#define FOR_EACH_COLLECTIVE_TYPE(M) \
  M(int, INT_MIN, INT_MAX) M(uint, 0, UINT_MAX) M(long, LONG_MIN, LONG_MAX) M(ulong, 0, ULONG_MAX) \
  M(float, -INFINITY, INFINITY) M(double, -INFINITY, INFINITY)

// Expands M(T, operation, identity) for each operation. `combine_operation` applies it.
#define FOR_EACH_OPERATION(M, T, lowest, highest) M(T, add, 0) M(T, min, highest) M(T, max, lowest)
// clang-format on
#define combine_add(x, y) ((x) + (y))
#define combine_min(x, y) min(x, y)
#define combine_max(x, y) max(x, y)
