// Takes whole steps of pi or pi/2 out of an angle, keeping the relative accuracy of what is left.
#pragma once

#define kPiLow BY_PRECISION(-0x1.777a5cp-24, 0x1.1a62633145c07p-53)
#define kPiLowest BY_PRECISION(-0x1.ee59dap-49, -0x1.f1976b7ed8fbcp-109)

// The angle (count + offset) * step + rest.
typedef struct {
  real rest;
  word count;  // only the two lowest bits are right
} ReducedAngle;

// The bits of 1/pi after the binary point, as far as the largest double needs them.
#define kDigitBits 24
static constant float kInversePiDigits[] = {
    0x517cc1, 0xb72722, 0x0a94fe, 0x13abe8, 0xfa9a6e, 0xe06db1, 0x4acc9e, 0x21c820, 0xff28b1, 0xd5ef5d,
    0xe2b0db, 0x92371d, 0x2126e9, 0x700324, 0x977504, 0xe8c90e, 0x7f0ef5, 0x8e5894, 0xd39f74, 0x411afa,
    0x975da2, 0x4274ce, 0x38135a, 0x2fbf20, 0x9cc8eb, 0x1cc1a9, 0x9cfa4e, 0x422fc5, 0xdefc94, 0x1d8ffc,
    0x4bffef, 0x02cc07, 0xf79788, 0xc5ad05, 0x368fb6, 0x9b3f67, 0x93e584, 0xdba7a3, 0x1fb34f, 0x2ff516,
    0xba93dd, 0x63f5f2, 0xf8bd9e, 0x839cfb, 0xc52949, 0x7535fd, 0xafd88f, 0xc6ae84, 0x2b0198, 0x237e3d};

// Payne and Hanek's method: multiplies by 1/pi digit by digit, without the digits that only add whole turns.
// It is a loop over single terms to keep small the code that every sine brings into a kernel.
SHARED_HELPER ReducedAngle reduceHugeAngle(real x, real stepsPerPi, real offset) {
  const int lastBit = (int)(bitsOf(x) >> MANTISSA_BITS) - (EXPONENT_BIAS + MANTISSA_BITS);
  const int skipped = __builtin_elementwise_max(lastBit - 1, 0) / kDigitBits;
  const int digits = BY_PRECISION(5, 9);
  real scaled = x * powerOfTwo(-kDigitBits * (skipped + 1)) * stepsPerPi;
  real count = kRounder;
  Pair sum = {-offset, 0};
#pragma nounroll
  for (int i = 0; i < 2 * digits; ++i) {
    const Pair product = exactProduct(scaled, (real)kInversePiDigits[skipped + (i >> 1)]);
    const real term = i & 1 ? product.low : product.high;
    scaled *= i & 1 ? (real)1 / (1 << kDigitBits) : 1;
    const Pair next = exactSum(sum.high, mad(rint(0.25f * term), (real)-4, term));
    const real whole = rint(next.high);
    count += whole;
    sum = exactOrderedSum(next.high - whole, next.low + sum.low);
  }
  const real step = kPi / stepsPerPi;
  const real stepLow = kPiLow / stepsPerPi;
  return (ReducedAngle){mad(sum.high, step, mad(sum.low, step, sum.high * stepLow)), bitsOf(count)};
}

// Reduces |x| by steps of pi / stepsPerPi, for stepsPerPi 1 or 2 and an offset of 0 or 1/2.
HELPER ReducedAngle reduceAngle(real x, real stepsPerPi, real offset) {
  const real a = fabs(x);
  const real perStep = stepsPerPi * kInversePi;
  const real rounded = offset == 0 ? mad(a, perStep, kRounder) : mad(a, perStep, -offset) + kRounder;
  const real steps = offset == 0 ? rounded - kRounder : (rounded - kRounder) + offset;
  // Cody and Waite's method, with pi in three parts.
  real rest = cancellingMad(steps, -kPi / stepsPerPi, a);
  rest = cancellingMad(steps, -kPiLow / stepsPerPi, rest);
  rest = mad(steps, -kPiLowest / stepsPerPi, rest);
  ReducedAngle angle = {rest, bitsOf(rounded)};
  if (RARE(a > BY_PRECISION(0x1p17, 0x1p40))) angle = reduceHugeAngle(a, stepsPerPi, offset);
  return angle;
}
