// Conversions between floating-point values and the bits of a half. half_bits.cl defines them.
#pragma once

#include "builtins/overloads.h"

typedef enum { kToNearestEven, kTowardZero, kUpward, kDownward } Rounding;

#define DECLARE_HALF_CONVERSIONS(N, ...)                      \
  BUILTIN float##N __half_to_float(ushort##N bits);           \
  BUILTIN ushort##N __to_half(float##N x, Rounding rounding); \
  BUILTIN ushort##N __to_half(double##N x, Rounding rounding);

FOR_EACH_WIDTH(DECLARE_HALF_CONVERSIONS)
