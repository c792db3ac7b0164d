// Exponentials: the argument is split into a power of two and a small rest, which a polynomial handles.
#pragma once

// Beyond 2 to this power and its inverse, every result has overflowed or rounded to zero.
#define kExponentLimit BY_PRECISION(160, 1100)
// Like kRounder, but it also adds the bias of two exponents.
#define kExponentRounder (kRounder + 2 * EXPONENT_BIAS)

// x * 2^n, for rounded = n + kExponentRounder. Two factors reach overflow and the subnormals with one rounding.
HELPER real scaleByRounded(real x, real rounded) {
  const real n = rounded - kExponentRounder;
  if (__ls_has_scale()) return BY_PRECISION(__ls_scale_float(x, n), __ls_scale_double(x, n));
  const word first = bitsOf(rounded) >> 1 << MANTISSA_BITS;
  return x * fromBits(first) * fromBits((bitsOf(rounded) << MANTISSA_BITS) - first);
}

// The number 2^n * e^rest, with |rest| <= ln(2) / 2.
typedef struct {
  real n, rest;
  real rounded;  // n + kExponentRounder
} SplitExponential;

HELPER SplitExponential splitExponential(real x) {
  const real rounded = mad(x, kLog2E, kExponentRounder);
  const real n = rounded - kExponentRounder;
  return (SplitExponential){n, mad(n, -kLn2Low, mad(n, -kLn2High, x)), rounded};
}

HELPER real expNearZero(real x) {
  return mad(x, expPolynomial(x), (real)1);
}
HELPER real exp2NearZero(real x) {
  return mad(x, exp2Polynomial(x), (real)1);
}

// 2^(x * (high + low)) by the hardware, for a positive `low`. The power of two is kept to the normal range: what lies
// beyond, infinities and NaN too, stays in the argument of the approximation.
HELPER float approximateExponential(float x, float high, float low) {
  const float rounder = 1.5f / FLT_EPSILON + 127;
  const float rounded = fmin(fmax(mad(x, high, rounder), rounder - 126), rounder + 127);
  return __ls_approximate_exp2(mad(x, low, mad(x, high, rounder - rounded))) * as_float(as_uint(rounded) << 23);
}

BUILTIN real exp(real x) {
  if (APPROXIMATES) return approximateExponential(x, M_LOG2E_F, (float)(M_LOG2E - M_LOG2E_F));
  const SplitExponential split = splitExponential(within(x, kExponentLimit * (real)M_LN2));
  return scaleByRounded(expNearZero(split.rest), split.rounded);
}
UNARY_VECTORS(exp)

BUILTIN real exp2(real x) {
  if (APPROXIMATES) {
    const bool subnormal = x < 1 - EXPONENT_BIAS;
    return __ls_approximate_exp2(subnormal ? x + 64 : x) * (subnormal ? 0x1p-64f : 1);
  }
  x = within(x, kExponentLimit);
  const real rounded = x + kExponentRounder;
  return scaleByRounded(exp2NearZero(x - (rounded - kExponentRounder)), rounded);
}
UNARY_VECTORS(exp2)

BUILTIN real exp10(real x) {
  const double log2Of10 = M_LN10 / M_LN2;
  if (APPROXIMATES) return approximateExponential(x, (float)log2Of10, (float)(log2Of10 - (float)log2Of10));
  x = within(x, kExponentLimit * kLog10Of2High);
  const real rounded = mad(x, (real)log2Of10, kExponentRounder);
  const real n = rounded - kExponentRounder;
  const real rest = mad(n, -kLog10Of2Low, mad(n, -kLog10Of2High, x));
  return scaleByRounded(mad(rest, exp10Polynomial(rest), (real)1), rounded);
}
UNARY_VECTORS(exp10)

// (e^x - 1) / 2, for x from -kNegligibleExponent to kOverflowExponent. Halving keeps the power of two finite.
#define kNegligibleExponent BY_PRECISION(20, 40)
#define kOverflowExponent BY_PRECISION(89, 710)
HELPER real halfExpm1(real x) {
  const SplitExponential split = splitExponential(x);
  const real scale = fromBits((bitsOf(split.rounded) - (EXPONENT_BIAS + 1)) << MANTISSA_BITS);
  return mad(scale, mad(split.rest * split.rest, expm1Polynomial(split.rest), split.rest), scale - 0.5f);
}

BUILTIN real expm1(real x) {
  const real result = 2 * halfExpm1(atMost(atLeast(x, -kNegligibleExponent), kOverflowExponent));
  return fabs(x) < kEpsilon / 2 ? x : result;
}
UNARY_VECTORS(expm1)
