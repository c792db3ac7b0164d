// Powers and roots.
#pragma once

// The number 2^(y * logarithm) as mantissa * 2^n. Both are garbage if the result is far out of range.
typedef struct {
  real mantissa;
  real rounded;  // n + kExponentRounder
  real product;  // y * logarithm, roughly
} SplitPower;

HELPER SplitPower splitPower(real y, Pair logarithm) {
  const real rounded = mad(y, logarithm.high, kExponentRounder);
  // Without FMA the product is split, and a y next to overflow would not survive that.
  const real factor = __ls_has_fma() ? y : within(y, BY_PRECISION(0x1p100, 0x1p1000));
  const real rest = mad(y, logarithm.low, cancellingMad(factor, logarithm.high, kExponentRounder - rounded));
  return (SplitPower){exp2NearZero(rest), rounded, y * logarithm.high};
}

HELPER bool isSurelyNormal(SplitPower power) {
  return fabs(power.product) < EXPONENT_BIAS - 2;
}

HELPER real joinNormal(SplitPower power) {
  return fromBits(bitsOf(power.mantissa) + ((bitsOf(power.rounded) - 2 * EXPONENT_BIAS) << MANTISSA_BITS));
}

HELPER real joinAny(SplitPower power) {
  const real extreme = power.product > 0 ? kInfinity : 0;
  const real scaled = scaleByRounded(power.mantissa, power.rounded);
  return fabs(power.product) > kExponentLimit ? extreme : scaled;
}

// 2^(y * logarithm)
HELPER real exp2OfProduct(real y, Pair logarithm) {
  const SplitPower power = splitPower(y, logarithm);
  real result = joinNormal(power);
  if (RARE(!isSurelyNormal(power))) result = joinAny(power);
  return result;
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
  const SplitPower power = splitPower(y, extendedLog2(fabs(x)));
  real result = joinNormal(power);
  if (RARE(!isSurelyNormal(power) || hasSignBit(x))) {
    result = flipSign(joinAny(power), fabs(moduloTwo(y)) == 1 ? bitsOf(x) : 0);
    const bool undefined = x < 0 && x > -kInfinity && y != trunc(y);
    const bool one = y == 0 || x == 1 || (x == -1 && fabs(y) == kInfinity);
    result = one ? 1 : undefined ? kNan : result;
  }
  // Programs often write a square this way, with a constant that then removes all the rest.
  return y == 2 ? x * x : result;
}
BINARY_VECTORS(pow)

BUILTIN real pown(real x, int n) {
  const real y = n;
  // A float cannot hold every int, but it holds the upper 24 bits and the lower 8 apart.
  const real excess = MANTISSA_BITS < 31 ? (((real)(n & -256) - y) + (n & 255)) / y : 0;
  const real result = withSignIfOdd(powerOfMagnitude(x, y, excess), x, n);
  return n == 0 ? 1 : n == 2 ? x * x : result;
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
