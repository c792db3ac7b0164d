// Conversions from one integer type to another.
#include "builtins/conversions/conversion.h"

#define CONVERSIONS(S, D)                                                                       \
  PLAIN_CONVERSION(S, D)                                                                        \
  BUILTIN D convert_##D##_sat(S x) {                                                            \
    if ((long)LOWEST(D) > (long)LOWEST(S)) x = __builtin_elementwise_max(x, (S)LOWEST(D));      \
    if ((ulong)HIGHEST(D) < (ulong)HIGHEST(S)) x = __builtin_elementwise_min(x, (S)HIGHEST(D)); \
    return (D)x;                                                                                \
  }                                                                                             \
  VECTORIZE_CONVERSION(S, D, _sat)                                                              \
  IGNORE_ROUNDING(S, D, )                                                                       \
  IGNORE_ROUNDING(S, D, _sat)

#define CONVERSIONS_TO(D) FOR_EACH_INTEGER_SOURCE(CONVERSIONS, D)

FOR_EACH_INTEGER(CONVERSIONS_TO)
