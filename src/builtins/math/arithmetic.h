// Rounding, comparison and the other built-ins that are a few plain operations.
#pragma once

BUILTIN real fma(real a, real b, real c) {
  return __ls_has_fma() ? __builtin_elementwise_fma(a, b, c) : emulateFma(a, b, c);
}
VECTORIZE_VVV(real, fma, real, real, real)

// Adding a full 0.5 would carry the number just below 0.5 up to 1.
BUILTIN real round(real x) {
  return trunc(x + copysign(0.5f - kEpsilon / 4, x));
}
UNARY_VECTORS(round)

BUILTIN real fdim(real x, real y) {
  return x <= y ? 0 : x - y;
}
BINARY_VECTORS(fdim)

BUILTIN real maxmag(real x, real y) {
  const real unlessX = fabs(y) > fabs(x) ? y : fmax(x, y);
  return fabs(x) > fabs(y) ? x : unlessX;
}
BINARY_VECTORS(maxmag)

BUILTIN real minmag(real x, real y) {
  const real unlessX = fabs(y) < fabs(x) ? y : fmin(x, y);
  return fabs(x) < fabs(y) ? x : unlessX;
}
BINARY_VECTORS(minmag)

BUILTIN real modf(real x, private real* whole) {
  *whole = trunc(x);
  return copysign(fabs(x) == kInfinity ? 0 : x - trunc(x), x);
}
VECTORIZE_VP(real, modf, real, real)

BUILTIN real fract(real x, private real* whole) {
  *whole = floor(x);
  const real fraction = atMost(x - floor(x), 1 - kEpsilon / 2);
  return x == 0 || fabs(x) == kInfinity ? copysign((real)0, x) : fraction;
}
VECTORIZE_VP(real, fract, real, real)

// Corrects the estimate by as many terms of (1 - residual)^(-1/2) as the precision needs.
BUILTIN real rsqrt(real x) {
  if (APPROXIMATES) {
    const bool subnormal = fabs(x) < kMinNormal;
    const float scaled = __ls_rsqrt_estimate(subnormal ? x * 0x1p24f : x);
    return subnormal ? scaled * 0x1p12f : scaled;
  }
  const real estimate = __ls_rsqrt_estimate((float)x);
  const real residual = mad(-x * estimate, estimate, (real)1);
  // Zeros, infinities, NaN and whatever lies outside the range of the estimate.
  if (RARE(!(fabs(residual) < 0x1p-10f))) return 1 / sqrt(x);
  const real curve = BY_PRECISION(0.375, mad(mad(residual, (real)35 / 128, (real)5 / 16), residual, (real)3 / 8));
  const real slope = 2 * __ls_estimate_bits() > MANTISSA_BITS + 4 ? 0.5f : mad(residual, curve, (real)0.5f);
  return mad(estimate * slope, residual, estimate);
}
UNARY_VECTORS(rsqrt)

BUILTIN real hypot(real x, real y) {
  real square = mad(x, x, y * y);
  real unscale = 1;
  if (RARE(!(square >= kMinNormal / kEpsilon && square < kInfinity))) {
    const real up = BY_PRECISION(0x1p90, 0x1p600);
    const real scale = square < 1 ? up : 1 / up;
    unscale = square < 1 ? 1 / up : up;
    const real scaled = mad(x * scale, x * scale, (y * scale) * (y * scale));
    square = fabs(x) == kInfinity || fabs(y) == kInfinity ? kInfinity : scaled;
  }
  return sqrt(square) * unscale;
}
BINARY_VECTORS(hypot)
