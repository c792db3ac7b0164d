// Barriers and fences. Each orders all of memory, whichever parts its flags name, at least within the work-group.
#include "builtins/fences.h"
#include "builtins/primitives.h"

HELPER bool reachesDevice(memory_scope scope) {
  return scope == memory_scope_device || scope == memory_scope_all_svm_devices;
}

// A barrier orders accesses within the group by itself. Only a wider scope needs a fence as well.
HELPER void fenceBeyondGroup(memory_scope scope) {
  if (reachesDevice(scope)) __atomic_thread_fence(__ATOMIC_ACQ_REL);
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

BUILTIN void atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope) {
  if (__ls_orders_cheaply() || order == memory_order_seq_cst ||
      (flags != CLK_LOCAL_MEM_FENCE && reachesDevice(scope))) {
    __atomic_thread_fence(order);
  } else if (order != memory_order_relaxed) {
    fenceWithinGroup();
  }
}

// Programs written for GPUs rely on these three to publish data to other groups, so they reach the whole device.
BUILTIN void mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acq_rel, memory_scope_device);
}

BUILTIN void read_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_acquire, memory_scope_device);
}

BUILTIN void write_mem_fence(cl_mem_fence_flags flags) {
  atomic_work_item_fence(flags, memory_order_release, memory_scope_device);
}
