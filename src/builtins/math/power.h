// Powers and roots.
#pragma once

// 2^(y * logarithm)
HELPER real exp2OfProduct(real y, Pair logarithm) {
  const real product = y * logarithm.high;
  const real rounded = within(product, kExponentLimit) + kExponentRounder;
  // Without FMA the product is split, and a y next to overflow would not survive that.
  const real factor = __ls_has_fma() ? y : within(y, BY_PRECISION(0x1p100, 0x1p1000));
  const real rest = mad(y, logarithm.low, cancellingMad(factor, logarithm.high, kExponentRounder - rounded));
  return scaleByRounded(exp2NearZero(fabs(product) > kExponentLimit ? 0 : rest), rounded);
}

// |x|^(y * (1 + excess)), for an exponent that a real cannot hold.
HELPER real powerOfMagnitude(real x, real y, real excess) {
  const Pair logarithm = extendedLog2(fabs(x));
  return exp2OfProduct(y, (Pair){logarithm.high, mad(logarithm.high, excess, logarithm.low)});
}

HELPER real withSignIfOdd(real magnitude, real x, int n) {
  return flipSign(magnitude, bitsOf(x) & (word)n << (8 * sizeof(word) - 1));
}

// Its special cases are exactly those of y * log2(x).
BUILTIN real powr(real x, real y) {
  return exp2OfProduct(y, extendedLog2(x));
}
BINARY_VECTORS(powr)

BUILTIN real pow(real x, real y) {
  // Programs often write a square this way, with a constant that then removes all the rest.
  if (y == 2) return x * x;
  real result = exp2OfProduct(y, extendedLog2(fabs(x)));
  if (RARE(hasSignBit(x) || result != result)) {
    if (fabs(moduloTwo(y)) == 1) result = copysign(result, x);
    if (x < 0 && x > -kInfinity && y != trunc(y)) result = kNan;
    if (y == 0 || x == 1 || (x == -1 && fabs(y) == kInfinity)) result = 1;
  }
  return result;
}
BINARY_VECTORS(pow)

BUILTIN real pown(real x, int n) {
  if (n == 2) return x * x;
  const real y = n;
  // A float cannot hold every int, but it holds the upper 24 bits and the lower 8 apart.
  const real excess = MANTISSA_BITS < 31 ? (((real)(n & -256) - y) + (n & 255)) / y : 0;
  const real result = withSignIfOdd(powerOfMagnitude(x, y, excess), x, n);
  return n == 0 ? 1 : result;
}
VECTORIZE_VV(real, pown, real, int)

BUILTIN real rootn(real x, int n) {
  const real y = 1 / (real)n;
  const real result = withSignIfOdd(powerOfMagnitude(x, y, cancellingMad(-y, (real)n, (real)1)), x, n);
  return n == 0 || (x < 0 && !(n & 1)) ? kNan : result;
}
VECTORIZE_VV(real, rootn, real, int)

BUILTIN real cbrt(real x) {
  const SplitLogarithm split = splitLogarithm(fabs(x));
  const real third = rint(split.exponent * ((real)1 / 3));
  const real left = mad(third, (real)-3, split.exponent);
  const real reduced = (1 + split.fraction) * powerOfTwo(left);
  // The parabola through the cube roots of 1/2, 1 and 2, at left = -1, 0 and 1.
  const real rootOfLeft = mad(mad(left, (real)0.0268107879394865, (real)0.2331102619553867), left, (real)1);
  const real guess = cbrtPolynomial(split.fraction) * rootOfLeft;
  // One step of Halley's method triples the number of right bits.
  const real excess = mad(guess * guess, guess, -reduced);
  const real root = mad(-guess, excess / mad(reduced, (real)3, 2 * excess), guess);
  const real result = copysign(root * powerOfTwo(third), x);
  return fabs(split.exponent) < kInfinity ? result : x + x;
}
UNARY_VECTORS(cbrt)
