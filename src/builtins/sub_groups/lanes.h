// What the sub-group functions have in common. A lane is a sub-group local id.
#pragma once

#include "builtins/type_traits.h"
#include "builtins/work_group.h"

HELPER uint ownLane(void) {
  return (uint)__ls_local_linear_id() % __ls_sub_group_width();
}

HELPER uint activeLanes(void) {
  return __ls_sub_group_ballot(true);
}

// The extra bit spares a GPU the test for zero.
HELPER uint firstActiveLane(void) {
  return ctz(activeLanes() | 1U << 31);
}

HELPER uint lanesBelow(uint lane) {
  return (1U << lane) - 1;
}

HELPER uint lanesUpTo(uint lane) {
  return (2U << lane) - 1;
}

// -1 if there is none.
HELPER int highestOf(uint lanes) {
  return 31 - (int)clz(lanes);
}

#define FROM_LANE(T, Bits)                                                            \
  HELPER T fromLane(T x, uint lane) {                                                 \
    return REINTERPRET(T, __ls_sub_group_shuffle_##Bits(REINTERPRET(Bits, x), lane)); \
  }
FROM_LANE(char, uchar)
FROM_LANE(uchar, uchar)
FROM_LANE(short, ushort)
FROM_LANE(ushort, ushort)
FROM_LANE(half, ushort)
FROM_LANE(int, uint)
FROM_LANE(uint, uint)
FROM_LANE(float, uint)
FROM_LANE(long, ulong)
FROM_LANE(ulong, ulong)
FROM_LANE(double, ulong)
