// The address space qualifier functions. Clang turns to_global and its kin into calls to the __to_ functions.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

global void* __to_global(generic void* p) {
  return __ls_is_local(p) || __ls_is_private(p) ? 0 : (global void*)p;
}

local void* __to_local(generic void* p) {
  return __ls_is_local(p) ? (local void*)p : 0;
}

void private* __to_private(generic void* p) {
  return __ls_is_private(p) ? (private void*)p : 0;
}

BUILTIN cl_mem_fence_flags get_fence(const generic void* p) {
  return __ls_is_local(p) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

BUILTIN cl_mem_fence_flags get_fence(generic void* p) {
  return get_fence((const generic void*)p);
}
