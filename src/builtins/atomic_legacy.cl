// The atomic functions of OpenCL C 1.x: atomic_ on 32 bits, and the extensions' atom_ on 32 and 64.
//
// The standard gives them no order. Exchanges get one anyway, because programs build locks from them.
#include "builtins/overloads.h"

// clang-format off
#define FETCH(operation, prefix, space, T)                                                              \
  BUILTIN T prefix##operation(volatile space T* p, T value) {                                           \
    return __atomic_fetch_##operation((space T*)p, value, __ATOMIC_RELAXED);                            \
  }

#define ATOMICS(prefix, space, T)                                                                       \
  FETCH(add, prefix, space, T) FETCH(sub, prefix, space, T)                                             \
  FETCH(min, prefix, space, T) FETCH(max, prefix, space, T)                                             \
  FETCH(and, prefix, space, T) FETCH(or, prefix, space, T) FETCH(xor, prefix, space, T)                 \
  BUILTIN T prefix##inc(volatile space T* p) { return prefix##add(p, (T)1); }                           \
  BUILTIN T prefix##dec(volatile space T* p) { return prefix##sub(p, (T)1); }                           \
  BUILTIN T prefix##xchg(volatile space T* p, T value) {                                                \
    return __atomic_exchange_n((space T*)p, value, __ATOMIC_SEQ_CST);                                   \
  }                                                                                                     \
  BUILTIN T prefix##cmpxchg(volatile space T* p, T expected, T value) {                                 \
    return __sync_val_compare_and_swap((space T*)p, expected, value);                                   \
  }

#define ATOMICS_IN(space)                                                                               \
  ATOMICS(atomic_, space, int) ATOMICS(atomic_, space, uint)                                            \
  ATOMICS(atom_, space, int) ATOMICS(atom_, space, uint)                                                \
  ATOMICS(atom_, space, long) ATOMICS(atom_, space, ulong)                                              \
  BUILTIN float atomic_xchg(volatile space float* p, float value) {                                     \
    return as_float(atomic_xchg((volatile space int*)p, as_int(value)));                                \
  }
// clang-format on

ATOMICS_IN(global)
ATOMICS_IN(local)
