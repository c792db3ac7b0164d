// The native_ and half_ functions, which exist in single precision only.
#pragma once

#define UNARY_AS(name, expression) \
  BUILTIN float name(float x) {    \
    return expression;             \
  }                                \
  UNARY_VECTORS(name)
#define BINARY_AS(name, expression)      \
  BUILTIN float name(float x, float y) { \
    return expression;                   \
  }                                      \
  BINARY_VECTORS(name)

// Subnormal results become zero.
HELPER float quickExp2(float x) {
  if (APPROXIMATES) return __ls_approximate_exp2(x);
  x = atMost(atLeast(x, -EXPONENT_BIAS), EXPONENT_BIAS + 1);
  const float n = floor(x);
  return mad(x - n, nativeExp2Polynomial(x - n), 1.0f) * powerOfTwo(n);
}

// Keeps its relative accuracy next to 1, unlike the hardware's.
HELPER float polynomialLog2(float x) {
  const SplitLogarithm split = splitLogarithm(x);
  return mad(split.fraction, nativeLog2Polynomial(split.fraction), split.exponent);
}

HELPER float quickLog2(float x) {
  return APPROXIMATES ? __ls_approximate_log2(x) : polynomialLog2(x);
}

// sin(x - halfTurns * pi), negated if `rounded` holds an odd number. The error grows with |x|.
HELPER float quickSine(float x, float halfTurns, float rounded) {
  const float piHigh = 3.140625f;  // short, so that its product is exact without FMA
  const float rest = mad(halfTurns, (float)(piHigh - M_PI), mad(halfTurns, -piHigh, x));
  const float z = rest * rest;
  return flipSign(within(mad(rest * z, nativeSinPolynomial(z), rest), 1), bitAsSign(bitsOf(rounded), 0));
}

HELPER float quickSin(float x) {
  if (APPROXIMATES) return __ls_approximate_sin(x);
  const float rounded = mad(x, kInversePi, kRounder);
  return quickSine(x, rounded - kRounder, rounded);
}

HELPER float quickCos(float x) {
  if (APPROXIMATES) return __ls_approximate_cos(x);
  const float rounded = mad(x, kInversePi, 0.5f) + kRounder;
  return quickSine(x, (rounded - kRounder) - 0.5f, rounded);
}

HELPER float quickSqrt(float x) {
  return APPROXIMATES ? __ls_approximate_sqrt(x) : sqrt(x);
}

// Where division is a single instruction it stays, since programs count on quotients such as 6 / 3 being exact.
HELPER float quickDivide(float x, float y) {
  return APPROXIMATES ? x * __ls_reciprocal_estimate(y) : x / y;
}

// An estimate of 14 bits serves as it is.
HELPER float quickRsqrt(float x) {
  return __ls_estimate_bits() >= 14 ? __ls_rsqrt_estimate(x) : rsqrt(x);
}

UNARY_AS(native_exp2, quickExp2(x))
UNARY_AS(native_exp, quickExp2(x* kLog2E))
UNARY_AS(native_exp10, quickExp2(x*(float)(M_LN10 / M_LN2)))
UNARY_AS(native_log2, quickLog2(x))
UNARY_AS(native_log, quickLog2(x) * M_LN2_F)
UNARY_AS(native_log10, quickLog2(x) * (float)(M_LN2 / M_LN10))
BINARY_AS(native_powr, quickExp2(y* quickLog2(x)))
UNARY_AS(native_sin, quickSin(x))
UNARY_AS(native_cos, quickCos(x))
UNARY_AS(native_tan, APPROXIMATES ? quickDivide(quickSin(x), quickCos(x)) : tan(x))
UNARY_AS(native_rsqrt, quickRsqrt(x))
UNARY_AS(native_sqrt, quickSqrt(x))
UNARY_AS(native_recip, quickDivide(1, x))
BINARY_AS(native_divide, quickDivide(x, y))

// The half_ functions must keep 11 bits and all the special cases. Those of the native_ forms that do so serve.
UNARY_AS(half_exp2, quickExp2(x))
UNARY_AS(half_exp, exp(x))
UNARY_AS(half_exp10, exp10(x))
UNARY_AS(half_log2, polynomialLog2(x))
UNARY_AS(half_log, half_log2(x) * M_LN2_F)
UNARY_AS(half_log10, half_log2(x) * (float)(M_LN2 / M_LN10))
BINARY_AS(half_powr, exp2(y* log2(x)))
UNARY_AS(half_sin, sin(x))
UNARY_AS(half_cos, cos(x))
UNARY_AS(half_tan, tan(x))
UNARY_AS(half_rsqrt, quickRsqrt(x))
UNARY_AS(half_sqrt, quickSqrt(x))
UNARY_AS(half_recip, 1 / x)
BINARY_AS(half_divide, x / y)
