// The atomic functions of OpenCL C 1.x: atomic_ on 32 bits, and the extensions' atom_ on 32 and 64.
//
// The standard gives them no order. Exchanges get one anyway, because programs build locks from them. Where that
// is slow, as on the GPUs that such programs were written for, only the compiler keeps to it.
#include "builtins/fences.h"
#include "builtins/primitives.h"

#define RETURN_EITHER(T, ordered, relaxed)   \
  if (__ls_orders_cheaply()) return ordered; \
  fenceCompiler();                           \
  const T old = relaxed;                     \
  fenceCompiler();                           \
  return old;
#define EXCHANGE(order) __atomic_exchange_n(plain, value, order)
#define RELAXED_SWAP \
  (__atomic_compare_exchange_n(plain, &expected, value, /*weak=*/false, __ATOMIC_RELAXED, __ATOMIC_RELAXED), expected)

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
    space T* plain = (space T*)p;                                                                       \
    RETURN_EITHER(T, EXCHANGE(__ATOMIC_SEQ_CST), EXCHANGE(__ATOMIC_RELAXED))                            \
  }                                                                                                     \
  BUILTIN T prefix##cmpxchg(volatile space T* p, T expected, T value) {                                 \
    space T* plain = (space T*)p;                                                                       \
    RETURN_EITHER(T, __sync_val_compare_and_swap(plain, expected, value), RELAXED_SWAP)                 \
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
