// Conversions to float and double. The rounding mode is never changed: a directed conversion rounds to nearest,
// and moves to the neighbouring value if that went the wrong way.
#include "builtins/conversions/conversion.h"

// clang-format off
// An integer can round up to the first value out of its type's range, which cannot be converted back.
#define INTEGER_ERROR(S, D)                                                                           \
  HELPER bool isAbove(D rounded, S x) { return rounded >= (D)HIGHEST(S) || (S)rounded > x; }          \
  HELPER bool isBelow(D rounded, S x) { return rounded < (D)HIGHEST(S) && (S)rounded < x; }

HELPER bool isAbove(float rounded, double x) { return rounded > x; }
HELPER bool isBelow(float rounded, double x) { return rounded < x; }

// Neighbouring values of one sign have neighbouring bit patterns, infinity included.
#define NEIGHBOURS(D)                                                                                 \
  HELPER D moveFromZero(D x, int steps) { return as_##D(REINTERPRET(SIGNED(D, ), x) + steps); }       \
  HELPER D moveUp(D x, int steps) { return moveFromZero(x, REINTERPRET(SIGNED(D, ), x) < 0 ? -steps : steps); }

#define ROUNDED_CONVERSIONS(S, D)                                                                     \
  PLAIN_CONVERSION(S, D)                                                                              \
  SAME_CONVERSION(S, D, _rte, )                                                                       \
  BUILTIN D convert_##D##_rtp(S x) { return moveUp((D)x, isBelow((D)x, x)); }                         \
  BUILTIN D convert_##D##_rtn(S x) { return moveUp((D)x, -isAbove((D)x, x)); }                        \
  BUILTIN D convert_##D##_rtz(S x) {                                                                  \
    const bool above = isAbove((D)x, x), below = isBelow((D)x, x);                                    \
    return moveFromZero((D)x, -(x > 0 ? above : below));                                              \
  }                                                                                                   \
  VECTORIZE_CONVERSION(S, D, _rtp)                                                                    \
  VECTORIZE_CONVERSION(S, D, _rtn)                                                                    \
  VECTORIZE_CONVERSION(S, D, _rtz)

#define EXACT_INTEGERS(S, D) EXACT_CONVERSIONS(S, D) EXACT_CONVERSIONS(u##S, D)
#define ROUNDED_INTEGERS(S, D) \
  INTEGER_ERROR(S, D) ROUNDED_CONVERSIONS(S, D) INTEGER_ERROR(u##S, D) ROUNDED_CONVERSIONS(u##S, D)
// clang-format on

FOR_EACH_WIDE_FLOAT(NEIGHBOURS)

EXACT_INTEGERS(char, float)
EXACT_INTEGERS(short, float)
ROUNDED_INTEGERS(int, float)
ROUNDED_INTEGERS(long, float)
EXACT_CONVERSIONS(half, float)
EXACT_CONVERSIONS(float, float)
ROUNDED_CONVERSIONS(double, float)

EXACT_INTEGERS(char, double)
EXACT_INTEGERS(short, double)
EXACT_INTEGERS(int, double)
ROUNDED_INTEGERS(long, double)
EXACT_CONVERSIONS(half, double)
EXACT_CONVERSIONS(float, double)
EXACT_CONVERSIONS(double, double)
