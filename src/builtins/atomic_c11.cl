// The atomic functions of OpenCL C 2.0 and cl_ext_float_atomics. Every scope is treated as the widest.
#include "builtins/overloads.h"
#include "builtins/type_traits.h"

// clang-format off
// Defines the forms of `name` that leave out the scope, or the order too. `parameters` and `arguments` are the
// other ones, in parentheses.
#define UNPACK(...) __VA_ARGS__
#define SHORT_FORMS(R, name, parameters, arguments)                                                         \
  BUILTIN R name##_explicit(UNPACK parameters, memory_order order) {                                        \
    return name##_explicit(UNPACK arguments, order, memory_scope_device);                                   \
  }                                                                                                         \
  BUILTIN R name parameters { return name##_explicit(UNPACK arguments, memory_order_seq_cst, memory_scope_device); }

#define FETCH(operation, space, T, Operand)                                                                 \
  BUILTIN T atomic_fetch_##operation##_explicit(volatile space atomic_##T* p, Operand value,                \
                                                memory_order order, memory_scope) {                         \
    return __atomic_fetch_##operation((space T*)p, value, order);                                           \
  }                                                                                                         \
  SHORT_FORMS(T, atomic_fetch_##operation, (volatile space atomic_##T* p, Operand value), (p, value))

// Floating-point values are moved and compared as their bits.
#define BITS_AT(space, T, p) ((space UNSIGNED(T, )*)p)
#define BITS_OF(T, value) REINTERPRET(UNSIGNED(T, ), value)

#define COMPARE_EXCHANGE(name, space, T, expectedSpace)                                                     \
  BUILTIN bool name##_explicit(volatile space atomic_##T* p, expectedSpace T* expected, T value,            \
                               memory_order success, memory_order failure, memory_scope) {                  \
    UNSIGNED(T, ) found = BITS_OF(T, *expected);                                                            \
    const bool relaxed = success == memory_order_relaxed && failure == memory_order_relaxed;                \
    const bool exchanged = relaxed ? EXCHANGE_IF_FOUND(space, T, __ATOMIC_RELAXED)                          \
                                   : EXCHANGE_IF_FOUND(space, T, __ATOMIC_SEQ_CST);                         \
    if (!exchanged) *expected = as_##T(found);                                                              \
    return exchanged;                                                                                       \
  }                                                                                                         \
  BUILTIN bool name##_explicit(volatile space atomic_##T* p, expectedSpace T* expected, T value,            \
                               memory_order success, memory_order failure) {                                \
    return name##_explicit(p, expected, value, success, failure, memory_scope_device);                      \
  }                                                                                                         \
  BUILTIN bool name(volatile space atomic_##T* p, expectedSpace T* expected, T value) {                     \
    return name##_explicit(p, expected, value, memory_order_seq_cst, memory_order_seq_cst, memory_scope_device); \
  }
#define EXCHANGE_IF_FOUND(space, T, order) \
  __atomic_compare_exchange_n(BITS_AT(space, T, p), &found, BITS_OF(T, value), /*weak=*/false, order, order)

#define COMPARE_EXCHANGES(space, T, expectedSpace)                                                          \
  COMPARE_EXCHANGE(atomic_compare_exchange_strong, space, T, expectedSpace)                                 \
  COMPARE_EXCHANGE(atomic_compare_exchange_weak, space, T, expectedSpace)
#define COMPARE_EXCHANGES_generic(T) COMPARE_EXCHANGES(generic, T, generic)
#define COMPARE_EXCHANGES_global(T) \
  COMPARE_EXCHANGES(global, T, private) COMPARE_EXCHANGES(global, T, global) COMPARE_EXCHANGES(global, T, local)
#define COMPARE_EXCHANGES_local(T) \
  COMPARE_EXCHANGES(local, T, private) COMPARE_EXCHANGES(local, T, global) COMPARE_EXCHANGES(local, T, local)

#define ATOMICS(T, space)                                                                                   \
  BUILTIN void atomic_init(volatile space atomic_##T* p, T value) { *(space T*)p = value; }                 \
  BUILTIN T atomic_load_explicit(volatile space atomic_##T* p, memory_order order, memory_scope) {          \
    return as_##T(__atomic_load_n(BITS_AT(space, T, p), order));                                            \
  }                                                                                                         \
  BUILTIN void atomic_store_explicit(volatile space atomic_##T* p, T value, memory_order order, memory_scope) { \
    __atomic_store_n(BITS_AT(space, T, p), BITS_OF(T, value), order);                                       \
  }                                                                                                         \
  BUILTIN T atomic_exchange_explicit(volatile space atomic_##T* p, T value, memory_order order, memory_scope) { \
    return as_##T(__atomic_exchange_n(BITS_AT(space, T, p), BITS_OF(T, value), order));                     \
  }                                                                                                         \
  SHORT_FORMS(T, atomic_load, (volatile space atomic_##T* p), (p))                                          \
  SHORT_FORMS(void, atomic_store, (volatile space atomic_##T* p, T value), (p, value))                      \
  SHORT_FORMS(T, atomic_exchange, (volatile space atomic_##T* p, T value), (p, value))                      \
  COMPARE_EXCHANGES_##space(T)                                                                              \
  FETCH(add, space, T, T) FETCH(sub, space, T, T) FETCH(min, space, T, T) FETCH(max, space, T, T)

#define INTEGER_ATOMICS(T, space) \
  ATOMICS(T, space) FETCH(and, space, T, T) FETCH(or, space, T, T) FETCH(xor, space, T, T)

#define FLAG(space)                                                                                         \
  BUILTIN bool atomic_flag_test_and_set_explicit(volatile space atomic_flag* p, memory_order order,         \
                                                 memory_scope scope) {                                      \
    return atomic_exchange_explicit(p, 1, order, scope);                                                    \
  }                                                                                                         \
  BUILTIN void atomic_flag_clear_explicit(volatile space atomic_flag* p, memory_order order, memory_scope scope) { \
    atomic_store_explicit(p, 0, order, scope);                                                              \
  }                                                                                                         \
  SHORT_FORMS(bool, atomic_flag_test_and_set, (volatile space atomic_flag* p), (p))                         \
  SHORT_FORMS(void, atomic_flag_clear, (volatile space atomic_flag* p), (p))

// An atomic_intptr_t or atomic_uintptr_t also takes operands of the other signedness.
#define MIXED_SIGNS(operation, space) FETCH(operation, space, ulong, long) FETCH(operation, space, long, ulong)

// Where Clang declares built-ins on demand, it gives the stored half an atomic type.
#define STORE_ATOMIC_HALF(space, name, order, ...)                                                          \
  BUILTIN void name(volatile space atomic_half* p, atomic_half value, ##__VA_ARGS__) {                      \
    __atomic_store_n(BITS_AT(space, half, p), *(private ushort*)&value, order);                             \
  }
#define ATOMIC_HALF_STORES(space)                                                                           \
  STORE_ATOMIC_HALF(space, atomic_store, memory_order_seq_cst)                                              \
  STORE_ATOMIC_HALF(space, atomic_store_explicit, order, memory_order order)                                \
  STORE_ATOMIC_HALF(space, atomic_store_explicit, order, memory_order order, memory_scope)

#define ATOMICS_IN(space)                                                                                   \
  INTEGER_ATOMICS(int, space) INTEGER_ATOMICS(uint, space)                                                  \
  INTEGER_ATOMICS(long, space) INTEGER_ATOMICS(ulong, space)                                                \
  FOR_EACH_FLOAT(ATOMICS, space) ATOMIC_HALF_STORES(space) FLAG(space)                                      \
  FETCH(add, space, ulong, long) FETCH(sub, space, ulong, long)                                             \
  MIXED_SIGNS(and, space) MIXED_SIGNS(or, space) MIXED_SIGNS(xor, space)                                    \
  MIXED_SIGNS(min, space) MIXED_SIGNS(max, space)
// clang-format on

ATOMICS_IN(global)
ATOMICS_IN(local)
ATOMICS_IN(generic)
