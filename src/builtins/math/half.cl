// The math built-ins in half precision. Most round the result of the float function, whose error is a small part of a
// half's last place. Every half is a normal float, and the exact functions have results that a half holds.
#include "builtins/overloads.h"

#define real half
#define word ushort
#define MANTISSA_BITS 10

#include "builtins/math/instructions.h"

// clang-format off
#define UNARY_BY(name, floatFunction)                             \
  BUILTIN half name(half x) { return floatFunction((float)x); }   \
  UNARY_VECTORS(name)
#define UNARY(name) UNARY_BY(name, name)
#define BINARY(name)                                                      \
  BUILTIN half name(half x, half y) { return name((float)x, (float)y); }  \
  BINARY_VECTORS(name)
#define WITH_INTEGER(name)                                        \
  BUILTIN half name(half x, int n) { return name((float)x, n); }  \
  VECTORIZE_VV(half, name, half, int)
#define WITH_INTEGER_RESULT(name)                                                       \
  BUILTIN half name(half x, private int* second) { return name((float)x, second); }     \
  VECTORIZE_VP(half, name, half, int)
#define WITH_SECOND_RESULT(name)                      \
  BUILTIN half name(half x, private half* second) {   \
    float wide;                                       \
    const float first = name((float)x, &wide);        \
    *second = wide;                                   \
    return first;                                     \
  }                                                   \
  VECTORIZE_VP(half, name, half, half)

UNARY(acos) UNARY(acosh) UNARY(acospi) UNARY(asin) UNARY(asinh) UNARY(asinpi) UNARY(atan) UNARY(atanh) UNARY(atanpi)
UNARY(cos) UNARY(cosh) UNARY(cospi) UNARY(sin) UNARY(sinh) UNARY(sinpi) UNARY(tan) UNARY(tanpi)
UNARY(cbrt) UNARY(erf) UNARY(erfc) UNARY(expm1) UNARY(lgamma) UNARY(log1p) UNARY(logb) UNARY(round) UNARY(tgamma)

// These reduced forms keep the special cases and at least 14 bits.
UNARY_BY(exp, native_exp) UNARY_BY(exp2, native_exp2) UNARY_BY(exp10, native_exp10)
UNARY_BY(log, half_log) UNARY_BY(log2, half_log2) UNARY_BY(log10, half_log10) UNARY_BY(rsqrt, half_rsqrt)

BINARY(atan2) BINARY(atan2pi) BINARY(fdim) BINARY(fmod) BINARY(hypot) BINARY(maxmag) BINARY(minmag) BINARY(pow)
BINARY(powr) BINARY(remainder)

WITH_INTEGER(ldexp) WITH_INTEGER(pown) WITH_INTEGER(rootn)
VECTORIZE_VS(half, ldexp, half, int)
WITH_INTEGER_RESULT(frexp) WITH_INTEGER_RESULT(lgamma_r)
WITH_SECOND_RESULT(modf) WITH_SECOND_RESULT(sincos)
    // clang-format on

    BUILTIN half fma(half a, half b, half c) {
  return __builtin_elementwise_fma(a, b, c);
}
VECTORIZE_VVV(half, fma, half, half, half)

// The [7/6] Pade approximant, up to where the result rounds to 1.
BUILTIN half tanh(half value) {
  const float x = fabs(value) > 4.75h ? copysign(4.75h, value) : value;
  const float z = x * x;
  return native_divide(x * mad(mad(z + 378, z, 17325.0f), z, 135135.0f),
                       mad(mad(mad(z, 28.0f, 3150.0f), z, 62370.0f), z, 135135.0f));
}
UNARY_VECTORS(tanh)

BUILTIN half fract(half x, private half* whole) {
  const float belowOne = 1 - HALF_EPSILON / 2;
  float wide;
  const float fraction = fract((float)x, &wide);
  *whole = wide;
  return fraction > belowOne ? belowOne : fraction;
}
VECTORIZE_VP(half, fract, half, half)

BUILTIN int ilogb(half x) {
  return ilogb((float)x);
}
VECTORIZE_V(int, ilogb, half)

BUILTIN half remquo(half x, half y, private int* quotient) {
  return remquo((float)x, (float)y, quotient);
}
VECTORIZE_VVP(half, remquo, half, half, int)
