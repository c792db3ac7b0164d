// Integer code does what the target's own conversions cannot: directed rounding, or everything if it has none.
#include "builtins/half_bits.h"
#include "builtins/primitives.h"

#pragma OPENCL EXTENSION cl_khr_fp16 : enable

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
  if (__ls_converts_half()) return as_half(bits);
  const int magnitude = bits & ~kHalfSign;
  const int shifted = magnitude << kDroppedBits;
  const int subnormal = as_int(magnitude * 0x1p-24f);
  const int finite = magnitude < kHalfSmallestNormal ? subnormal : shifted + (kBiasDifference << 23);
  const int result = magnitude < kHalfInfinity ? finite : shifted | kFloatInfinity;
  return as_float(result | (uint)(bits & kHalfSign) << 16);
}

BUILTIN ushort __to_half(float x, Rounding rounding) {
  const bool nearest = rounding == kToNearestEven;
  if (__ls_converts_half() && nearest) return as_ushort((half)x);

  const bool negative = as_int(x) < 0;
  const int magnitude = as_int(x) & INT_MAX;
  // `scaled` is the result with `extra` more bits. A subnormal result drops more than a normal one.
  const int exponent = clamp(magnitude >> 23, 1, kBiasDifference + 1);
  const uint scaled = magnitude - ((exponent - 1) << 23);
  const int extra = min(kDroppedBits + kBiasDifference + 1 - exponent, 25);

  const bool outward = negative ? rounding == kDownward : rounding == kUpward;
  const uint almostOne = (1U << extra) - 1;
  const uint tieToEven = (almostOne >> 1) + (scaled >> extra & 1);
  const uint directed = outward ? almostOne : 0;
  const int rounded = (scaled + (nearest ? tieToEven : directed)) >> extra;

  const int finite = min(rounded, nearest || outward ? kHalfInfinity : kHalfInfinity - 1);
  const int nan = kHalfQuietNan | (magnitude >> kDroppedBits & (kHalfSmallestNormal - 1));
  const int special = magnitude == kFloatInfinity ? kHalfInfinity : nan;
  return (magnitude < kFloatInfinity ? finite : special) | (as_uint(x) >> 16 & kHalfSign);
}

// Going through a float cannot round twice if its last bit records whether anything was lost.
BUILTIN ushort __to_half(double x, Rounding rounding) {
  const float truncated = convert_float_rtz(x);
  return __to_half(as_float(as_int(truncated) | (truncated != x)), rounding);
}

VECTORIZE_V(float, __half_to_float, ushort)
VECTORIZE_VS(ushort, __to_half, float, Rounding)
VECTORIZE_VS(ushort, __to_half, double, Rounding)
