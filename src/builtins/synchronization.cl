// Barriers and fences. Each orders all of memory, whichever parts its flags name.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

// A barrier orders accesses within the group by itself. Only a wider scope needs a fence as well.
HELPER void fenceBeyondGroup(memory_scope scope) {
  if (scope == memory_scope_device || scope == memory_scope_all_svm_devices) __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void barrier(cl_mem_fence_flags) {
  __ls_barrier();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags) {
  __ls_barrier();
}

BUILTIN void work_group_barrier(cl_mem_fence_flags, memory_scope scope) {
  fenceBeyondGroup(scope);
  __ls_barrier();
  fenceBeyondGroup(scope);
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags) {
  __ls_sub_group_barrier();
}

BUILTIN void sub_group_barrier(cl_mem_fence_flags, memory_scope scope) {
  fenceBeyondGroup(scope);
  __ls_sub_group_barrier();
  fenceBeyondGroup(scope);
}

// Programs written for GPUs rely on these three to publish data to other groups, so they reach the whole device.
BUILTIN void mem_fence(cl_mem_fence_flags) {
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags) {
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
}

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags, memory_order order, memory_scope) {
  __atomic_thread_fence(order);
}
