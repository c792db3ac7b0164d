// Logarithms: the argument is split into a power of two and a factor near one.
#pragma once

// Adding -0 is the one addition that the optimizer may drop.
#define kNothing ((real) - 0.0f)

// The number 2^exponent * (1 + fraction), with 1 + fraction between sqrt(1/2) and sqrt(2).
// For zero, infinity, NaN and negative numbers, the exponent is the logarithm and the fraction is finite, so the
// special cases need no further care.
typedef struct {
  real exponent, fraction;
} SplitLogarithm;

HELPER SplitLogarithm splitLogarithm(real x) {
  real offset = 1 / kEpsilon + EXPONENT_BIAS;
  if (RARE(!isPositiveNormal(x))) {
    const real unlessPositive = x == 0 ? kInfinity : kNan;
    const real ifPositive = x < 1 ? offset + MANTISSA_BITS : -kInfinity;
    offset = x > 0 ? ifPositive : unlessPositive;
    x *= 1 / kEpsilon;
  }
  const word lowest = bitsOf((real)M_SQRT1_2);
  const word bits = bitsOf(x) + (bitsOf(1) - lowest);
  return (SplitLogarithm){fromBits(bits >> MANTISSA_BITS | bitsOf(1 / kEpsilon)) - offset,
                          fromBits((bits & kMantissaMask) + lowest) - 1};
}

BUILTIN real log(real x) {
  const SplitLogarithm split = splitLogarithm(x);
  return mad(split.exponent, (real)M_LN2, logTail(split.fraction, split.fraction));
}
UNARY_VECTORS(log)

BUILTIN real log2(real x) {
  const SplitLogarithm split = splitLogarithm(x);
  return mad(split.fraction, kLog2E, logTail(split.fraction, kNothing) * kLog2E) + split.exponent;
}
UNARY_VECTORS(log2)

BUILTIN real log10(real x) {
  const SplitLogarithm split = splitLogarithm(x);
  const real small = mad(logTail(split.fraction, kNothing), (real)M_LOG10E, split.exponent * kLog10Of2Low);
  return mad(split.exponent, kLog10Of2High, mad(split.fraction, (real)M_LOG10E, small));
}
UNARY_VECTORS(log10)

// ln(1 + x) + doublings * ln(2), but a zero loses its sign.
HELPER real logOfOnePlus(real x, real doublings) {
  const real sum = 1 + x;
  const SplitLogarithm split = splitLogarithm(sum);
  // What rounding took from the sum. fmax drops the NaN that a sum of zero or infinity gives.
  const real lost = fmax((x - (sum - 1)) / sum, (real)-1);
  const real exponent = split.exponent + doublings;
  return mad(exponent, kLn2High, split.fraction + logTail(split.fraction, mad(exponent, kLn2Low, lost)));
}

BUILTIN real log1p(real x) {
  return copysign(logOfOnePlus(x, kNothing), x);
}
UNARY_VECTORS(log1p)

// log2(x) with about six more bits than a real has. For the special cases, only the high part has a meaning.
// With s = f / (2 + f), log2(1 + f) = 2 atanh(s) / ln(2), and only the first term of that series needs a Pair.
HELPER Pair extendedLog2(real x) {
  const SplitLogarithm split = splitLogarithm(x);
  const real f = split.fraction;
  const real inverse = APPROXIMATES ? __ls_reciprocal_estimate(2 + f) : 1 / (2 + f);
  const real s = f * inverse;
  const real sLow = cancellingMad(-s, f, mad(s, (real)-2, f)) * inverse;
  const Pair square = exactProduct(s, s);
  const Pair cube = exactProduct(square.high, s);
  const Pair linear = exactProduct(s, 2 * kLog2E);

  real small = mad(sLow, mad(square.high, 2 * kLog2E, 2 * kLog2E), mad(s, 2 * kLog2ELow, linear.low));
  // A double's wider range of exponents magnifies the logarithm's error eight times more than a float's.
  if (MANTISSA_BITS > 23) small = mad(mad(square.low, s, cube.low), 2 * kLog2E / 3, small);
  const Pair head = exactOrderedSum(split.exponent, linear.high);
  const real tail = cancellingMad(cube.high, log2Polynomial(square.high), small);
  const Pair sum = exactOrderedSum(head.high, tail);
  return (Pair){sum.high, sum.low + head.low};
}
