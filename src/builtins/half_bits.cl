// Integer code does what a cast cannot: directed rounding.
#include "builtins/half_bits.h"

enum {
  kDroppedBits = 13,  // of a float's fraction
  kBiasDifference = 127 - 15,
  kHalfSign = 0x8000,
  kHalfSmallestNormal = 0x0400,
  kHalfInfinity = 0x7c00,
  kHalfQuietNan = 0x7e00,
  kFloatInfinity = 0x7f800000,
};

BUILTIN float __half_to_float(ushort bits) {
  return as_half(bits);
}

BUILTIN ushort __to_half(float x, Rounding rounding) {
  if (rounding == kToNearestEven) return as_ushort((half)x);

  const bool negative = as_int(x) < 0;
  const int magnitude = as_int(x) & INT_MAX;
  // `scaled` is the result with `extra` more bits. A subnormal result drops more than a normal one.
  const int exponent = clamp(magnitude >> 23, 1, kBiasDifference + 1);
  const uint scaled = magnitude - ((exponent - 1) << 23);
  const int extra = min(kDroppedBits + kBiasDifference + 1 - exponent, 25);

  const bool outward = negative ? rounding == kDownward : rounding == kUpward;
  const int rounded = (scaled + (outward ? (1U << extra) - 1 : 0)) >> extra;

  const int finite = min(rounded, outward ? kHalfInfinity : kHalfInfinity - 1);
  const int nan = kHalfQuietNan | (magnitude >> kDroppedBits & (kHalfSmallestNormal - 1));
  const int special = magnitude == kFloatInfinity ? kHalfInfinity : nan;
  return (magnitude < kFloatInfinity ? finite : special) | (as_uint(x) >> 16 & kHalfSign);
}

// Going through a float cannot round twice if its last bit records whether anything was lost.
BUILTIN ushort __to_half(double x, Rounding rounding) {
  if (rounding == kToNearestEven) return as_ushort((half)x);
  const float truncated = convert_float_rtz(x);
  return __to_half(as_float(as_int(truncated) | (truncated != x)), rounding);
}

VECTORIZE_V(float, __half_to_float, ushort)
VECTORIZE_VS(ushort, __to_half, float, Rounding)
VECTORIZE_VS(ushort, __to_half, double, Rounding)
