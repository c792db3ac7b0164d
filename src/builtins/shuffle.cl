// shuffle and shuffle2, from vectors of M components to one of N.
#include "builtins/overloads.h"
#include "builtins/type_traits.h"

#define FROM_ONE(i, M) x[mask.s##i & (M - 1)]

// clang-format off
#define SHUFFLE(N, M, T)                                                                              \
  BUILTIN T##N shuffle(T##M x, UNSIGNED(T, N) mask) { return BUILD_VECTOR(T, N, FROM_ONE, M); }       \
  BUILTIN T##N shuffle2(T##M x, T##M y, UNSIGNED(T, N) mask) {                                        \
    return select(shuffle(x, mask), shuffle(y, mask), (mask & (UNSIGNED(T, ))M) != (UNSIGNED(T, ))0); \
  }
#define SHUFFLES_FROM(M, T) SHUFFLE(2, M, T) SHUFFLE(4, M, T) SHUFFLE(8, M, T) SHUFFLE(16, M, T)
#define SHUFFLES(T) SHUFFLES_FROM(2, T) SHUFFLES_FROM(4, T) SHUFFLES_FROM(8, T) SHUFFLES_FROM(16, T)
// clang-format on

FOR_EACH_TYPE(SHUFFLES)
