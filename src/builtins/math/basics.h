// What all math built-ins stand on in float and double: tests of bits, and arithmetic in twice the precision.
// The including file defines `real`, the unsigned integer `word` of its size, BY_PRECISION, MANTISSA_BITS and
// EXPONENT_BIAS. A literal with an f suffix is exact in every precision.
#pragma once

#include "builtins/math/instructions.h"

// A branch that the vectorizer skips when no work-item takes it.
#define RARE(condition) __builtin_expect(condition, 0)

// Whether the hardware's approximations, which are of floats, serve. With them, estimates are within 2 ulp.
#define APPROXIMATES (MANTISSA_BITS == 23 && __ls_has_approximations())

#define kMinNormal BY_PRECISION(FLT_MIN, DBL_MIN)
#define kEpsilon BY_PRECISION(FLT_EPSILON, DBL_EPSILON)
#define kNan ((real)NAN)
#define kPi ((real)M_PI)
#define kInversePi ((real)M_1_PI)
#define kLog2E ((real)M_LOG2E)
#define kLog2ELow BY_PRECISION(0x1.4ae0cp-26, 0x1.777d0ffda0d24p-56)
// The high parts are short, so that their product with any exponent is exact.
#define kLn2High BY_PRECISION(0x1.62e4p-1, 0x1.62e42fefa2p-1)
#define kLn2Low BY_PRECISION(0x1.7f7d1cp-20, 0x1.9ef35793c7673p-41)
#define kLog10Of2High BY_PRECISION(0x1.344p-2, 0x1.34413509f4p-2)
#define kLog10Of2Low BY_PRECISION(0x1.3509f8p-18, 0x1.cff7988f8959bp-41)
// Adding this rounds a small number to an integer and leaves that integer in the low bits of the sum.
#define kRounder (1.5f / kEpsilon)

// Negates x if the top bit of `sign` is set.
HELPER real flipSign(real x, word sign) {
  return fromBits(bitsOf(x) ^ (sign & kSignBit));
}
HELPER bool hasSignBit(real x) {
  return bitsOf(x) >= kSignBit;
}
HELPER bool isPositiveNormal(real x) {
  return bitsOf(x) - bitsOf(kMinNormal) < bitsOf(kInfinity) - bitsOf(kMinNormal);
}
HELPER bool isFiniteNonzero(real x) {
  return fabs(x) < kInfinity && x != 0;
}

// Unlike fmin and fmax, these keep a NaN in x.
HELPER real atMost(real x, real limit) {
  return limit < x ? limit : x;
}
HELPER real atLeast(real x, real limit) {
  return limit > x ? limit : x;
}
HELPER real within(real x, real limit) {
  return atMost(atLeast(x, -limit), limit);
}

// 2^n, for an integer n in the range of normal numbers.
HELPER real powerOfTwo(int n) {
  return fromBits((word)(n + EXPONENT_BIAS) << MANTISSA_BITS);
}
HELPER real powerOfTwo(real n) {
  return fromBits(bitsOf(n + (kRounder + EXPONENT_BIAS)) << MANTISSA_BITS);
}

// x less the nearest even integer, which is exact.
HELPER real moduloTwo(real x) {
  return mad(rint(0.5f * x), (real)-2, x);
}

// The number high + low, where low is much the smaller.
typedef struct {
  real high, low;
} Pair;

HELPER Pair exactSum(real a, real b) {
  const real sum = a + b;
  const real part = sum - a;
  return (Pair){sum, (a - (sum - part)) + (b - part)};
}

// Needs |large| >= |small|, or large = 0.
HELPER Pair exactOrderedSum(real large, real small) {
  const real sum = large + small;
  return (Pair){sum, (large - sum) + small};
}

#define kHalfMantissaBits (MANTISSA_BITS - MANTISSA_BITS / 2)
HELPER real truncateToHalfPrecision(real x) {
  return fromBits(bitsOf(x) >> kHalfMantissaBits << kHalfMantissaBits);
}
HELPER real roundToHalfPrecision(real x) {
  const word lastKept = (word)1 << (MANTISSA_BITS / 2 + 1);
  return fromBits((bitsOf(x) + lastKept / 2) & -lastKept);
}

// Dekker's a * b - product.
SHARED_HELPER real productErrorWithoutFma(real a, real b, real product) {
  const real aHigh = roundToHalfPrecision(a), aLow = a - aHigh;
  const real bHigh = roundToHalfPrecision(b), bLow = b - bHigh;
  return (((aHigh * bHigh - product) + aHigh * bLow) + aLow * bHigh) + aLow * bLow;
}

HELPER Pair exactProduct(real a, real b) {
  const real product = a * b;
  return (Pair){product,
                __ls_has_fma() ? __builtin_elementwise_fma(a, b, -product) : productErrorWithoutFma(a, b, product)};
}

// a * b + c, accurate on every target even where the two terms cancel.
HELPER real cancellingMad(real a, real b, real c) {
  if (__ls_has_fma()) return __builtin_elementwise_fma(a, b, c);
  const real product = a * b;
  return (product + c) + productErrorWithoutFma(a, b, product);
}
