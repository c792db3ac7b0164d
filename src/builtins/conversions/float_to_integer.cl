// Conversions from floating-point types to integers: round to a whole number, then convert as C does.
#include "builtins/conversions/conversion.h"

// clang-format off
#define ROUND_THEN_CONVERT(N, S, D, suffix, saturation, round) \
  BUILTIN D##N convert_##D##N##saturation##suffix(S##N x) { return convert_##D##N##saturation(round(x)); }

#define ROUNDINGS(S, D, saturation)                                                               \
  SAME_CONVERSION(S, D, saturation##_rtz, saturation)                                             \
  FOR_EACH_WIDTH(ROUND_THEN_CONVERT, S, D, _rte, saturation, __builtin_elementwise_roundeven)     \
  FOR_EACH_WIDTH(ROUND_THEN_CONVERT, S, D, _rtp, saturation, __builtin_elementwise_ceil)          \
  FOR_EACH_WIDTH(ROUND_THEN_CONVERT, S, D, _rtn, saturation, __builtin_elementwise_floor)
// clang-format on

// S holds the highest value of a smaller type exactly. Any other it rounds up, to the first value out of range.
#define SATURATION(S, D)                                                  \
  BUILTIN D convert_##D##_sat(S x) {                                      \
    const S low = (S)LOWEST(D), high = (S)HIGHEST(D);                     \
    const S number = IS_SIGNED(D) && x != x ? 0 : x;                      \
    const S raised = number > low ? number : low;                         \
    if (sizeof(D) < sizeof(S)) return (D)(raised < high ? raised : high); \
    return raised < high ? (D)raised : HIGHEST(D);                        \
  }

// clang-format off
#define CONVERSIONS(S, D) PLAIN_CONVERSION(S, D) VECTORIZE_CONVERSION(S, D, _sat) ROUNDINGS(S, D, ) ROUNDINGS(S, D, _sat)

// A half cannot hold the limits of most integer types.
#define CONVERSIONS_TO(D)                                                     \
  FOR_EACH_WIDE_FLOAT(SATURATION, D)                                          \
  BUILTIN D convert_##D##_sat(half x) { return convert_##D##_sat((float)x); } \
  FOR_EACH_FLOAT(CONVERSIONS, D)
// clang-format on

FOR_EACH_INTEGER(CONVERSIONS_TO)
