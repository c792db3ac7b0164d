// The hyperbolic functions and their inverses.
#pragma once

// Halves of the two functions, so that nothing overflows before the result does.
typedef struct {
  real halfSinh, halfCosh;
} Hyperbolic;

// The addition theorems for |x| = n ln(2) + rest.
HELPER Hyperbolic hyperbolicOfMagnitude(real x) {
  const SplitExponential split = splitExponential(atMost(fabs(x), kOverflowExponent + 0.5f));
  const real z = split.rest * split.rest;
  const real sinhRest = mad(split.rest * z, sinhPolynomial(z), split.rest);
  const real coshRestLessOne = z * coshPolynomial(z);
  const real up = powerOfTwo(split.n - 2);
  const real down = powerOfTwo(-2 - atMost(split.n, 64));
  const real sinhWhole = up - down, coshWhole = up + down;
  return (Hyperbolic){sinhWhole + mad(sinhWhole, coshRestLessOne, coshWhole * sinhRest),
                      coshWhole + mad(coshWhole, coshRestLessOne, sinhWhole * sinhRest)};
}

BUILTIN real sinh(real x) {
  const real result = copysign(2 * hyperbolicOfMagnitude(x).halfSinh, x);
  return fabs(x) < kEpsilon ? x : result;
}
UNARY_VECTORS(sinh)

BUILTIN real cosh(real x) {
  return 2 * hyperbolicOfMagnitude(x).halfCosh;
}
UNARY_VECTORS(cosh)

BUILTIN real tanh(real x) {
  const real t = halfExpm1(atMost(2 * fabs(x), kNegligibleExponent));
  return copysign(t / (t + 1), x);
}
UNARY_VECTORS(tanh)

// Above this, both inverses are ln(2x), and the squares in their formulas could overflow.
#define kHugeHyperbolic (1 / kEpsilon)

BUILTIN real asinh(real x) {
  const real a = fabs(x);
  const real lessOne = a + a * a / (1 + sqrt(mad(a, a, (real)1)));
  const bool huge = a > kHugeHyperbolic;
  return copysign(logOfOnePlus(huge ? a : lessOne, (real)huge), x);
}
UNARY_VECTORS(asinh)

BUILTIN real acosh(real x) {
  const real t = x - 1;
  const real lessOne = t + sqrt(mad(t, t, 2 * t));
  // A number below 1 goes the way of a huge one, as NaN.
  const bool ordinary = t >= 0 && t < kHugeHyperbolic;
  const real otherwise = t < 0 ? kNan : t;
  return logOfOnePlus(ordinary ? lessOne : otherwise, (real)!ordinary);
}
UNARY_VECTORS(acosh)

BUILTIN real atanh(real x) {
  const real a = fabs(x);
  return copysign(0.5f * logOfOnePlus(2 * a / (1 - a), kNothing), x);
}
UNARY_VECTORS(atanh)
