// The geometric functions.
#include "builtins/overloads.h"

#pragma OPENCL FP_CONTRACT ON

#define FOR_EACH_DIMENSION(M, T) M(, T) M(2, T) M(3, T) M(4, T)

// A sum of squares is accurate from `smallest` up to overflow. Outside that range, the vector is first multiplied
// by `up` or `down`, which bring it into range. `down` is no smaller than it must be, to spare the small components.
// clang-format off
#define SCALAR_FUNCTIONS(T, smallest, up, down)                                                    \
  HELPER bool needsScaling(T squares) { return (squares < smallest) | (squares == INFINITY); }     \
  HELPER T scaleFor(T squares) { return squares < 1 ? up : down; }                                 \
  HELPER T unscaleFor(T squares) { return squares < 1 ? 1 / up : 1 / down; }                       \
  BUILTIN T dot(T p, T q) { return p * q; }                                                        \
  BUILTIN T dot(T##2 p, T##2 q) { return p.y * q.y + dot(p.x, q.x); }                              \
  BUILTIN T dot(T##3 p, T##3 q) { return p.z * q.z + dot(p.xy, q.xy); }                            \
  BUILTIN T dot(T##4 p, T##4 q) { return p.w * q.w + dot(p.xyz, q.xyz); }                          \
  BUILTIN T##3 cross(T##3 p, T##3 q) {                                                             \
    return (T##3)(p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x);            \
  }                                                                                                \
  BUILTIN T##4 cross(T##4 p, T##4 q) { return (T##4)(cross(p.xyz, q.xyz), 0); }                    \
  BUILTIN T length(T p) { return __builtin_elementwise_abs(p); }                                   \
  BUILTIN T normalize(T p) { return p == p ? sign(p) : p; }
// clang-format on

// In the direction of a vector with infinite components, each of those counts as 1 and the others as 0.
#define DIRECTION_OF_INFINITY(i, T) \
  __builtin_elementwise_copysign(__builtin_elementwise_abs(p.s##i) == INFINITY ? (T)1 : (T)0, p.s##i)

#define VECTOR_FUNCTIONS(N, T)                                             \
  BUILTIN T length(T##N p) {                                               \
    T squares = dot(p, p);                                                 \
    T unscale = 1;                                                         \
    if (__builtin_expect(needsScaling(squares), false)) {                  \
      unscale = unscaleFor(squares);                                       \
      p *= scaleFor(squares);                                              \
      squares = dot(p, p);                                                 \
    }                                                                      \
    return sqrt(squares) * unscale;                                        \
  }                                                                        \
  BUILTIN T##N normalize(T##N p) {                                         \
    T squares = dot(p, p);                                                 \
    if (__builtin_expect(needsScaling(squares), false)) {                  \
      p *= scaleFor(squares);                                              \
      const T##N direction = BUILD_VECTOR(T, N, DIRECTION_OF_INFINITY, T); \
      p = dot(p, p) == INFINITY ? direction : p;                           \
      squares = dot(p, p);                                                 \
      squares = squares == 0 ? 1 : squares;                                \
    }                                                                      \
    return p * rsqrt(squares);                                             \
  }

// clang-format off
#define DISTANCE(N, T) BUILTIN T distance(T##N p, T##N q) { return length(p - q); }

#define FAST_FUNCTIONS(N, T)                                                  \
  BUILTIN T fast_length(T##N p) { return half_sqrt(dot(p, p)); }              \
  BUILTIN T fast_distance(T##N p, T##N q) { return fast_length(p - q); }      \
  BUILTIN T##N fast_normalize(T##N p) {                                       \
    const T squares = dot(p, p);                                              \
    const T factor = half_rsqrt(squares);                                     \
    return p * (squares < FLT_MIN ? 1 : factor);                              \
  }

// No sum of products of halves leaves the range of T.
#define HALF_FUNCTIONS(N, T)                                                                                   \
  BUILTIN half dot(half##N p, half##N q) { return dot(convert_##T##N(p), convert_##T##N(q)); }                 \
  BUILTIN half length(half##N p) { return length(convert_##T##N(p)); }                                         \
  BUILTIN half distance(half##N p, half##N q) { return distance(convert_##T##N(p), convert_##T##N(q)); }       \
  BUILTIN half##N normalize(half##N p) { return convert_half##N(normalize(convert_##T##N(p))); }
#define HALF_CROSS(N) \
  BUILTIN half##N cross(half##N p, half##N q) { return convert_half##N(cross(convert_float##N(p), convert_float##N(q))); }

#define GEOMETRIC_FUNCTIONS(T) \
  VECTOR_FUNCTIONS(2, T) VECTOR_FUNCTIONS(3, T) VECTOR_FUNCTIONS(4, T) FOR_EACH_DIMENSION(DISTANCE, T)
// clang-format on

SCALAR_FUNCTIONS(float, 0x1p-100f, 0x1p100f, 0x1p-66f)
SCALAR_FUNCTIONS(double, 0x1p-900, 0x1p700, 0x1p-514)
FOR_EACH_WIDE_FLOAT(GEOMETRIC_FUNCTIONS)
FOR_EACH_DIMENSION(HALF_FUNCTIONS, float)
HALF_CROSS(3)
HALF_CROSS(4)
FOR_EACH_DIMENSION(FAST_FUNCTIONS, float)
