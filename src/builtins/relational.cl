// The relational functions. OpenCL C's operators already give 1 for a true scalar and -1 for a true component.
#include "builtins/overloads.h"
#include "builtins/type_traits.h"

#define SMALLEST_NORMAL_half HALF_MIN
#define SMALLEST_NORMAL_float FLT_MIN
#define SMALLEST_NORMAL_double DBL_MIN

// clang-format off
#define COMPARISONS(N, T, Result)                                                                   \
  BUILTIN Result isequal(T##N x, T##N y) { return x == y; }                                         \
  BUILTIN Result isnotequal(T##N x, T##N y) { return x != y; }                                      \
  BUILTIN Result isgreater(T##N x, T##N y) { return x > y; }                                        \
  BUILTIN Result isgreaterequal(T##N x, T##N y) { return x >= y; }                                  \
  BUILTIN Result isless(T##N x, T##N y) { return x < y; }                                           \
  BUILTIN Result islessequal(T##N x, T##N y) { return x <= y; }                                     \
  BUILTIN Result islessgreater(T##N x, T##N y) { return (x < y) | (x > y); }                        \
  BUILTIN Result isordered(T##N x, T##N y) { return (x == x) & (y == y); }                          \
  BUILTIN Result isunordered(T##N x, T##N y) { return (x != x) | (y != y); }                        \
  BUILTIN Result isnan(T##N x) { return x != x; }                                                   \
  BUILTIN Result isinf(T##N x) { return __builtin_elementwise_abs(x) == (T)INFINITY; }              \
  BUILTIN Result isfinite(T##N x) { return __builtin_elementwise_abs(x) < (T)INFINITY; }            \
  BUILTIN Result isnormal(T##N x) {                                                                 \
    return isfinite(x) & (__builtin_elementwise_abs(x) >= SMALLEST_NORMAL_##T);                     \
  }                                                                                                 \
  BUILTIN Result signbit(T##N x) { return REINTERPRET(SIGNED(T, N), x) < (SIGNED(T, ))0; }

#define VECTOR_COMPARISONS(N, T) COMPARISONS(N, T, SIGNED(T, N))
#define FLOAT_FUNCTIONS(T) COMPARISONS(, T, int) FOR_EACH_VECTOR_WIDTH(VECTOR_COMPARISONS, T)

#define ACCUMULATE(i, assignment) bits assignment x.s##i
#define VECTOR_ANY_AND_ALL(N, T)                                                                    \
  BUILTIN int any(T##N x) { T bits = 0; COMPONENTS_##N(ACCUMULATE, |=); return bits < 0; }          \
  BUILTIN int all(T##N x) { T bits = -1; COMPONENTS_##N(ACCUMULATE, &=); return bits < 0; }
#define ANY_AND_ALL(T)                                                                              \
  BUILTIN int any(T x) { return x < 0; }                                                            \
  BUILTIN int all(T x) { return x < 0; }                                                            \
  FOR_EACH_VECTOR_WIDTH(VECTOR_ANY_AND_ALL, T)

#define BITSELECT(N, T)                                                                             \
  BUILTIN T##N bitselect(T##N x, T##N y, T##N mask) {                                               \
    typedef UNSIGNED(T, N) Bits;                                                                    \
    const Bits changed = (REINTERPRET(Bits, x) ^ REINTERPRET(Bits, y)) & REINTERPRET(Bits, mask);   \
    return REINTERPRET(T##N, (Bits)(REINTERPRET(Bits, x) ^ changed));                               \
  }

#define PICK_COMPONENT(i) pick(x.s##i, y.s##i, mask.s##i < 0)
#define VECTOR_SELECT(N, T)                                                                         \
  BUILTIN T##N select(T##N x, T##N y, SIGNED(T, N) mask) { return BUILD_VECTOR(T, N, PICK_COMPONENT); } \
  BUILTIN T##N select(T##N x, T##N y, UNSIGNED(T, N) mask) { return select(x, y, REINTERPRET(SIGNED(T, N), mask)); }

#define SELECTIONS(T)                                                                               \
  HELPER T pick(T x, T y, bool second) { return second ? y : x; }                                   \
  BUILTIN T select(T x, T y, SIGNED(T, ) second) { return pick(x, y, second); }                     \
  BUILTIN T select(T x, T y, UNSIGNED(T, ) second) { return pick(x, y, second); }                   \
  FOR_EACH_VECTOR_WIDTH(VECTOR_SELECT, T)                                                           \
  FOR_EACH_WIDTH(BITSELECT, T)
// clang-format on

FOR_EACH_FLOAT(FLOAT_FUNCTIONS)
FOR_EACH_SIGNED(ANY_AND_ALL)
FOR_EACH_TYPE(SELECTIONS)
