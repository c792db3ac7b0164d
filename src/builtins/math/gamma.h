// The gamma function and its logarithm. Arguments below 1 move up by gamma(x + 1) = x gamma(x), and negative ones
// reflect by gamma(-a) = -pi / (a sinpi(a) gamma(a)).
#pragma once

// Stirling's formula, with a polynomial in place of its divergent series.
BUILTIN real tgamma(real x) {
  const real a = atMost(fabs(x), BY_PRECISION(50, 200));
  const bool small = a < 1;
  const real b = small ? a + 1 : a;

  // (b - 1/2) log2(b) - b log2(e) = n + rest
  const Pair logarithm = extendedLog2(b);
  const Pair gain = exactProduct(b - 0.5f, logarithm.high);
  const Pair loss = exactProduct(b, -kLog2E);
  const Pair sum = exactSum(gain.high, loss.high);
  const real low = mad(b - 0.5f, logarithm.low, mad(b, -kLog2ELow, gain.low + loss.low)) + sum.low;
  real n = rint(sum.high);
  real mantissa = exp2NearZero((sum.high - n) + low) * gammaPolynomial(1 / b - 0.5f);

  real divisor = small ? x : 1;
  if (x < 0) {
    // For a tiny a, whose sine may be subnormal, sinpi(a) / pi is a.
    divisor = mantissa * (a < kEpsilon ? x : sinpi(x) * kInversePi) * (small ? 1 : a);
    mantissa = x == trunc(x) ? kNan : 1;
    n = -n;
  }
  // For a tiny argument n is -1, and the quotient must not overflow before it is halved.
  const real result = scaleByRounded(0.5f * mantissa / divisor, n + (kExponentRounder + 1));
  // Factorials are exact while the error is under one half.
  return x == trunc(x) ? rint(result) : result;
}
UNARY_VECTORS(tgamma)

BUILTIN real lgamma(real x) {
  const real a = fabs(x);
  const real logA = log(a);
  const real inverse = 1 / a;
  const real series = mad(inverse, logGammaLargePolynomial(inverse * inverse), (real)0.41893853320467274);
  const real stirling = mad(a - 0.5f, logA - 1, series);

  // Between 1 and 3, both zeros of the function are factors.
  const bool small = a < 1;
  const real lessOne = small ? a : a - 1;
  const real u = (lessOne - 1) / (lessOne + 3);
  const real nearZeros = mad(lessOne * u, logGammaSmallPolynomial(u), small ? -logA : 0);

  real result = a < 3 ? nearZeros : stirling;
  if (x < -kEpsilon / 4) result = -log(fabs(x * sinpi(x)) * kInversePi) - result;
  return x <= 0 && x == trunc(x) ? kInfinity : result;
}
UNARY_VECTORS(lgamma)

BUILTIN real lgamma_r(real x, private int* sign) {
  const int ifNegative = moduloTwo(floor(x)) == 0 ? 1 : -1;
  const int unlessPositive = x != trunc(x) ? ifNegative : 0;
  *sign = x > 0 ? 1 : unlessPositive;
  return lgamma(x);
}
VECTORIZE_VP(real, lgamma_r, real, int)
