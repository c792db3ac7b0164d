// Exact remainders, by long division with as many bits in each step as a product can keep.
#pragma once

#define kQuotientBitsKept 7

typedef struct {
  real remainder;
  real quotient;  // an integer; only its lowest kQuotientBitsKept bits are those of the true quotient
} Division;

HELPER real largestStepQuotient(void) {
  return powerOfTwo(__ls_has_fma() ? MANTISSA_BITS - 1 : MANTISSA_BITS / 2);
}

// For positive operands whose quotient is at most largestStepQuotient().
HELPER Division divideOnce(real x, real y) {
  const real quotient = trunc(x / y);
  const real yHigh = truncateToHalfPrecision(y);
  const real rest =
      __ls_has_fma() ? __builtin_elementwise_fma(-quotient, y, x) : (x - quotient * yHigh) - quotient * (y - yHigh);
  const bool roundedUp = rest < 0;
  return (Division){roundedUp ? rest + y : rest, roundedUp ? quotient - 1 : quotient};
}

// Takes multiples of y * 2^kQuotientBitsKept from x until one more step finishes the division.
SHARED_HELPER real shortenDividend(real x, real y) {
  const word mantissa = bitsOf(y < kMinNormal ? y * (1 / kEpsilon) : y) & kMantissaMask;
  // Subnormals are small integers in effect, and one step divides them exactly.
  const real goal = atLeast(y * largestStepQuotient(), kMinNormal);
  while (x >= goal) {
    const real aligned = fromBits((bitsOf(x) & ~kMantissaMask) | mantissa);
    x = divideOnce(x, atLeast(aligned * (2 / largestStepQuotient()), y * (1 << kQuotientBitsKept))).remainder;
  }
  return x;
}

// Divides the magnitudes, rounding the quotient toward zero.
HELPER Division divideMagnitudes(real x, real y) {
  real dividend = fabs(x);
  const real divisor = atMost(fabs(y), BY_PRECISION(FLT_MAX, DBL_MAX));
  if (RARE(!(dividend < atMost(divisor * largestStepQuotient(), BY_PRECISION(FLT_MAX, DBL_MAX))))) {
    if (!(dividend < kInfinity && divisor > 0)) return (Division){kNan, 0};
    if (fabs(y) == kInfinity) return (Division){dividend, 0};
    dividend = shortenDividend(dividend, divisor);
  }
  return divideOnce(dividend, divisor);
}

BUILTIN real fmod(real x, real y) {
  return copysign(divideMagnitudes(x, y).remainder, x);
}
BINARY_VECTORS(fmod)

BUILTIN real remquo(real x, real y, private int* quotient) {
  const Division down = divideMagnitudes(x, y);
  const word count = bitsOf(down.quotient + 1 / kEpsilon);
  const real toNext = fabs(y) - down.remainder;
  const bool up = down.remainder > toNext || (down.remainder == toNext && (count & 1));
  const int magnitude = (count + up) & ((1 << kQuotientBitsKept) - 1);
  *quotient = hasSignBit(flipSign(x, bitsOf(y))) ? -magnitude : magnitude;
  return flipSign(up ? -toNext : down.remainder, bitsOf(x));
}
VECTORIZE_VVP(real, remquo, real, real, int)

BUILTIN real remainder(real x, real y) {
  int quotient;
  return remquo(x, y, &quotient);
}
BINARY_VECTORS(remainder)
