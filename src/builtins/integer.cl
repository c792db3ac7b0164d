// The integer functions. Where LLVM has an intrinsic they use it, as the vectorizer's analyses know those.
#include "builtins/overloads.h"
#include "builtins/type_traits.h"

// clang-format off
#define WHOLE_VECTOR(N, T)                                                                                    \
  BUILTIN T##N min(T##N x, T##N y) { return __builtin_elementwise_min(x, y); }                                \
  BUILTIN T##N max(T##N x, T##N y) { return __builtin_elementwise_max(x, y); }                                \
  BUILTIN T##N clamp(T##N x, T##N low, T##N high) {                                                           \
    return __builtin_elementwise_min(__builtin_elementwise_max(x, low), high);                                \
  }                                                                                                           \
  BUILTIN T##N add_sat(T##N x, T##N y) { return __builtin_elementwise_add_sat(x, y); }                        \
  BUILTIN T##N sub_sat(T##N x, T##N y) { return __builtin_elementwise_sub_sat(x, y); }                        \
  BUILTIN T##N hadd(T##N x, T##N y) { return (x & y) + ((x ^ y) >> 1); }                                      \
  BUILTIN T##N rhadd(T##N x, T##N y) { return (x | y) - ((x ^ y) >> 1); }                                     \
  BUILTIN T##N rotate(T##N x, T##N count) { return __builtin_elementwise_fshl(x, x, count); }                 \
  BUILTIN T##N popcount(T##N x) { return __builtin_elementwise_popcount(x); }                                 \
  BUILTIN T##N clz(T##N x) { return __builtin_elementwise_clzg(x, (T##N)BIT_COUNT(T)); }                      \
  BUILTIN T##N ctz(T##N x) { return __builtin_elementwise_ctzg(x, (T##N)BIT_COUNT(T)); }                      \
  BUILTIN UNSIGNED(T, N) abs_diff(T##N x, T##N y) {                                                           \
    return REINTERPRET(UNSIGNED(T, N), max(x, y)) - REINTERPRET(UNSIGNED(T, N), min(x, y));                   \
  }

#define SCALAR_BOUNDS(N, T)                                                                                   \
  BUILTIN T##N min(T##N x, T y) { return min(x, (T##N)y); }                                                   \
  BUILTIN T##N max(T##N x, T y) { return max(x, (T##N)y); }                                                   \
  BUILTIN T##N clamp(T##N x, T low, T high) { return clamp(x, (T##N)low, (T##N)high); }

#define ABSOLUTE_VALUE(N, T)                                                                                  \
  BUILTIN u##T##N abs(T##N x) { return as_u##T##N(__builtin_elementwise_abs(x)); }                            \
  BUILTIN u##T##N abs(u##T##N x) { return x; }

// The functions whose intermediate result fits in `Wide`, the type of twice the size.
#define THROUGH_WIDER_TYPE(T, Wide)                                                                           \
  BUILTIN T mul_hi(T x, T y) { return ((Wide)x * (Wide)y) >> BIT_COUNT(T); }                                  \
  BUILTIN T mad_sat(T x, T y, T z) {                                                                          \
    return clamp((Wide)((Wide)x * (Wide)y + (Wide)z), (Wide)LOWEST(T), (Wide)HIGHEST(T));                     \
  }                                                                                                           \
  BUILTIN Wide upsample(T high, UNSIGNED(T, ) low) { return (Wide)high << BIT_COUNT(T) | low; }               \
  VECTORIZE_VV(Wide, upsample, T, UNSIGNED(T, ))

// A full multiplication is as fast as a short one, and keeps an index expression affine.
#define SHORT_MULTIPLICATION(T)                                                                               \
  BUILTIN T mul24(T x, T y) { return x * y; }                                                                 \
  BUILTIN T mad24(T x, T y, T z) { return x * y + z; }                                                        \
  VECTORIZE_VV(T, mul24, T, T)                                                                                \
  VECTORIZE_VVV(T, mad24, T, T, T)

#define INTEGER_FUNCTIONS(T)                                                                                  \
  FOR_EACH_WIDTH(WHOLE_VECTOR, T)                                                                             \
  FOR_EACH_VECTOR_WIDTH(SCALAR_BOUNDS, T)                                                                     \
  BUILTIN T mad_hi(T x, T y, T z) { return (UNSIGNED(T, ))mul_hi(x, y) + (UNSIGNED(T, ))z; }                  \
  VECTORIZE_VV(T, mul_hi, T, T)                                                                               \
  VECTORIZE_VVV(T, mad_hi, T, T, T)                                                                           \
  VECTORIZE_VVV(T, mad_sat, T, T, T)
// clang-format on

#define ABSOLUTE_VALUES(T) FOR_EACH_WIDTH(ABSOLUTE_VALUE, T)

FOR_EACH_INTEGER(INTEGER_FUNCTIONS)
FOR_EACH_SIGNED(ABSOLUTE_VALUES)
THROUGH_WIDER_TYPE(char, short)
THROUGH_WIDER_TYPE(uchar, ushort)
THROUGH_WIDER_TYPE(short, int)
THROUGH_WIDER_TYPE(ushort, uint)
THROUGH_WIDER_TYPE(int, long)
THROUGH_WIDER_TYPE(uint, ulong)
SHORT_MULTIPLICATION(int)
SHORT_MULTIPLICATION(uint)

// Vector units multiply 32 by 32 bits at most, so this is written in halves.
BUILTIN ulong mul_hi(ulong x, ulong y) {
  const ulong xLow = x & UINT_MAX, xHigh = x >> 32, yLow = y & UINT_MAX, yHigh = y >> 32;
  const ulong first = xHigh * yLow + (xLow * yLow >> 32);
  const ulong second = xLow * yHigh + (first & UINT_MAX);
  return xHigh * yHigh + (first >> 32) + (second >> 32);
}

BUILTIN long mul_hi(long x, long y) {
  return mul_hi((ulong)x, (ulong)y) - ((x >> 63) & y) - ((y >> 63) & x);
}

BUILTIN ulong mad_sat(ulong x, ulong y, ulong z) {
  const ulong sum = add_sat(x * y, z);
  return mul_hi(x, y) == 0 ? sum : ULONG_MAX;
}

BUILTIN long mad_sat(long x, long y, long z) {
  const ulong low = (ulong)x * (ulong)y + (ulong)z;
  const long high = mul_hi(x, y) + (z >> 63) + (low < (ulong)z);
  const long limit = high < 0 ? LONG_MIN : LONG_MAX;
  return high == (long)low >> 63 ? (long)low : limit;
}
