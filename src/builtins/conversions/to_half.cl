// Conversions to half.
#include "builtins/conversions/conversion.h"
#include "builtins/half_bits.h"

// clang-format off
#define DIRECTED_CONVERSION(N, S, Via, suffix, rounding) \
  BUILTIN half##N convert_half##N##suffix(S##N x) { return as_half##N(__to_half(convert_##Via##N(x), rounding)); }

#define ROUNDED_CONVERSIONS(S, Via)                              \
  PLAIN_CONVERSION(S, half)                                      \
  SAME_CONVERSION(S, half, _rte, )                               \
  FOR_EACH_WIDTH(DIRECTED_CONVERSION, S, Via, _rtz, kTowardZero) \
  FOR_EACH_WIDTH(DIRECTED_CONVERSION, S, Via, _rtp, kUpward)     \
  FOR_EACH_WIDTH(DIRECTED_CONVERSION, S, Via, _rtn, kDownward)
// clang-format on

// An integer that a float does not hold exactly is far beyond the largest half, so nothing is rounded twice.
FOR_EACH_INTEGER(ROUNDED_CONVERSIONS, float)
EXACT_CONVERSIONS(half, half)
ROUNDED_CONVERSIONS(float, float)
ROUNDED_CONVERSIONS(double, double)
