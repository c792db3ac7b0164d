// The common functions of floating-point types.
#include "builtins/overloads.h"

#pragma OPENCL FP_CONTRACT ON

// clang-format off
#define COMMON_FUNCTIONS(T)                                               \
  BUILTIN T min(T x, T y) { return y < x ? y : x; }                       \
  BUILTIN T max(T x, T y) { return x < y ? y : x; }                       \
  BUILTIN T clamp(T x, T low, T high) { return fmin(fmax(x, low), high); } \
  BUILTIN T degrees(T x) { return x * (T)(180 / M_PI); }                  \
  BUILTIN T radians(T x) { return x * (T)(M_PI / 180); }                  \
  BUILTIN T mix(T x, T y, T share) { return x + (y - x) * share; }        \
  BUILTIN T step(T edge, T x) { return x < edge ? (T)0 : (T)1; }          \
  BUILTIN T smoothstep(T low, T high, T x) {                              \
    const T t = clamp((x - low) / (high - low), (T)0, (T)1);              \
    return t * t * (3 - 2 * t);                                           \
  }                                                                       \
  BUILTIN T sign(T x) {                                                   \
    const T withSign = __builtin_elementwise_copysign(x == 0 ? (T)0 : (T)1, x); \
    return x == x ? withSign : 0;                                         \
  }                                                                       \
  VECTORIZE_VV(T, min, T, T)                                              \
  VECTORIZE_VS(T, min, T, T)                                              \
  VECTORIZE_VV(T, max, T, T)                                              \
  VECTORIZE_VS(T, max, T, T)                                              \
  VECTORIZE_VVV(T, clamp, T, T, T)                                        \
  VECTORIZE_VSS(T, clamp, T, T, T)                                        \
  VECTORIZE_V(T, degrees, T)                                              \
  VECTORIZE_V(T, radians, T)                                              \
  VECTORIZE_VVV(T, mix, T, T, T)                                          \
  VECTORIZE_VVS(T, mix, T, T, T)                                          \
  VECTORIZE_VV(T, step, T, T)                                             \
  VECTORIZE_SV(T, step, T, T)                                             \
  VECTORIZE_VVV(T, smoothstep, T, T, T)                                   \
  VECTORIZE_SSV(T, smoothstep, T, T, T)                                   \
  VECTORIZE_V(T, sign, T)
// clang-format on

FOR_EACH_FLOAT(COMMON_FUNCTIONS)
