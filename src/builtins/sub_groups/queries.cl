// A work-item's place among the sub-groups. Only the last sub-group of a work-group can be smaller than the others.
#include "builtins/sub_groups/lanes.h"

HELPER uint subGroupsOf(uint items) {
  return (items + __ls_sub_group_width() - 1) / __ls_sub_group_width();
}

HELPER uint itemsInEnqueuedGroup(void) {
  constant ulong* size = __ls_launch_header()->localSize;
  return (uint)(size[0] * size[1] * size[2]);
}

BUILTIN uint get_sub_group_id(void) {
  return (uint)__ls_local_linear_id() / __ls_sub_group_width();
}

BUILTIN uint get_sub_group_local_id(void) {
  return ownLane();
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
