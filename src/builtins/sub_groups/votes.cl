// Votes and ballots. A sub-group has at most 32 work-items, so only the first component of a ballot counts.
#include "builtins/sub_groups/lanes.h"

HELPER uint4 asBallot(uint lanes) {
  return (uint4)(lanes, 0, 0, 0);
}

HELPER uint lanesOfLaunch(void) {
  return lanesUpTo(get_max_sub_group_size() - 1);
}

BUILTIN int sub_group_all(int predicate) {
  return __ls_sub_group_ballot(!predicate) == 0;
}

BUILTIN int sub_group_any(int predicate) {
  return __ls_sub_group_ballot(predicate) != 0;
}

BUILTIN int sub_group_non_uniform_all(int predicate) {
  __ls_sub_group_gather();
  return sub_group_all(predicate);
}

BUILTIN int sub_group_non_uniform_any(int predicate) {
  __ls_sub_group_gather();
  return sub_group_any(predicate);
}

#define ALL_EQUAL(T)                                         \
  BUILTIN int sub_group_non_uniform_all_equal(T x) {         \
    return sub_group_all(x == sub_group_broadcast_first(x)); \
  }
FOR_EACH_TYPE(ALL_EQUAL)

BUILTIN int sub_group_elect(void) {
  __ls_sub_group_gather();
  return ownLane() == firstActiveLane();
}

BUILTIN uint4 sub_group_ballot(int predicate) {
  __ls_sub_group_gather();
  return asBallot(__ls_sub_group_ballot(predicate));
}

BUILTIN int sub_group_ballot_bit_extract(uint4 ballot, uint lane) {
  return ballot.x >> lane & 1;
}

BUILTIN int sub_group_inverse_ballot(uint4 ballot) {
  return sub_group_ballot_bit_extract(ballot, ownLane());
}

BUILTIN uint sub_group_ballot_bit_count(uint4 ballot) {
  return popcount(ballot.x & lanesOfLaunch());
}

BUILTIN uint sub_group_ballot_inclusive_scan(uint4 ballot) {
  return popcount(ballot.x & lanesUpTo(ownLane()));
}

BUILTIN uint sub_group_ballot_exclusive_scan(uint4 ballot) {
  return popcount(ballot.x & lanesBelow(ownLane()));
}

BUILTIN uint sub_group_ballot_find_lsb(uint4 ballot) {
  return ctz(ballot.x & lanesOfLaunch());
}

BUILTIN uint sub_group_ballot_find_msb(uint4 ballot) {
  return highestOf(ballot.x & lanesOfLaunch());
}

BUILTIN uint4 get_sub_group_eq_mask(void) {
  return asBallot(1U << ownLane());
}

BUILTIN uint4 get_sub_group_ge_mask(void) {
  return asBallot(lanesOfLaunch() & ~lanesBelow(ownLane()));
}

BUILTIN uint4 get_sub_group_gt_mask(void) {
  return asBallot(lanesOfLaunch() & ~lanesUpTo(ownLane()));
}

BUILTIN uint4 get_sub_group_le_mask(void) {
  return asBallot(lanesUpTo(ownLane()));
}

BUILTIN uint4 get_sub_group_lt_mask(void) {
  return asBallot(lanesBelow(ownLane()));
}
