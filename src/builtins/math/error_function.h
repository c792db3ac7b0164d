// The error function and its complement, each as one formula for the whole range.
#pragma once

// The sixteenth root of 1 / erfc is close to a polynomial. Each step squares 1 + q / k, and never forms that sum,
// which would lose a small q.
BUILTIN real erf(real x) {
  const real a = atMost(fabs(x), BY_PRECISION(4.25, 6.25));
  real q = a * erfPolynomial(a);
  q = mad(q * q, (real)1 / 32, q);
  q = mad(q * q, (real)1 / 16, q);
  q = mad(q * q, (real)1 / 8, q);
  q = mad(q * q, (real)1 / 4, q);
  return copysign(q / (1 + q), x);
}
UNARY_VECTORS(erf)

BUILTIN real erfc(real x) {
  const real a = atMost(fabs(x), BY_PRECISION(10.25, 27.5));
  const real v = a / (a + 4);
  const real factor = mad(v, erfcPolynomial(v - 0.5f), (real)1) / mad(a, (real)2, (real)1);
  const Pair square = exactProduct(a, a);
  const SplitExponential split = splitExponential(-square.high);
  const real tail = scaleByRounded(factor * expNearZero(split.rest - square.low), split.rounded);
  return x < 0 ? 2 - tail : tail;
}
UNARY_VECTORS(erfc)
