// The work-item functions.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

// A primitive takes a literal dimension. The choice folds away when `dim` is a constant, as it nearly always is.
#define BY_DIMENSION(name, VALUE, outside)                 \
  BUILTIN size_t name(uint dim) {                          \
    const size_t x = VALUE(0), y = VALUE(1), z = VALUE(2); \
    const size_t rest = dim == 2 ? z : outside;            \
    const size_t beyondX = dim == 1 ? y : rest;            \
    return dim == 0 ? x : beyondX;                         \
  }

#define GLOBAL_SIZE(dim) __ls_launch_header()->globalSize[dim]
#define GLOBAL_OFFSET(dim) __ls_launch_header()->globalOffset[dim]
#define ENQUEUED_LOCAL_SIZE(dim) __ls_launch_header()->localSize[dim]
#define GROUP_COUNT(dim) __ls_launch_header()->groupCount[dim]

BY_DIMENSION(get_global_id, __ls_global_id, 0)
BY_DIMENSION(get_local_id, __ls_local_id, 0)
BY_DIMENSION(get_group_id, __ls_group_id, 0)
BY_DIMENSION(get_global_offset, GLOBAL_OFFSET, 0)
BY_DIMENSION(get_global_size, GLOBAL_SIZE, 1)
BY_DIMENSION(get_local_size, __ls_local_size, 1)
BY_DIMENSION(get_enqueued_local_size, ENQUEUED_LOCAL_SIZE, 1)
BY_DIMENSION(get_num_groups, GROUP_COUNT, 1)

BUILTIN uint get_work_dim(void) {
  return __ls_launch_header()->workDim;
}

BUILTIN size_t get_global_linear_id(void) {
  const size_t x = __ls_global_id(0) - GLOBAL_OFFSET(0);
  const size_t y = __ls_global_id(1) - GLOBAL_OFFSET(1);
  const size_t z = __ls_global_id(2) - GLOBAL_OFFSET(2);
  return (z * GLOBAL_SIZE(1) + y) * GLOBAL_SIZE(0) + x;
}

BUILTIN size_t get_local_linear_id(void) {
  return (__ls_local_id(2) * __ls_local_size(1) + __ls_local_id(1)) * __ls_local_size(0) + __ls_local_id(0);
}
