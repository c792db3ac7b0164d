// What the convert_ functions share. In all these files S is the source type and D the destination type.
#pragma once

#include "builtins/overloads.h"
#include "builtins/type_traits.h"

// A second list of the integer types, to nest within the first.
// clang-format off
#define FOR_EACH_INTEGER_SOURCE(M, D) \
  M(char, D) M(uchar, D) M(short, D) M(ushort, D) M(int, D) M(uint, D) M(long, D) M(ulong, D)

// The conversion without a suffix is C's.
#define PLAIN_VECTOR_CONVERSION(N, S, D) BUILTIN D##N convert_##D##N(S##N x) { return __builtin_convertvector(x, D##N); }
#define PLAIN_CONVERSION(S, D)                 \
  BUILTIN D convert_##D(S x) { return (D)x; }  \
  FOR_EACH_VECTOR_WIDTH(PLAIN_VECTOR_CONVERSION, S, D)

#define COMPONENTWISE_CONVERSION(N, S, D, suffix) \
  BUILTIN D##N convert_##D##N##suffix(S##N x) { return BUILD_VECTOR(D, N, CALL_V, convert_##D##suffix); }
#define VECTORIZE_CONVERSION(S, D, suffix) FOR_EACH_VECTOR_WIDTH(COMPONENTWISE_CONVERSION, S, D, suffix)

// Defines the conversion with `suffix` as the one with the suffix `same`, at every width.
#define FORWARD_CONVERSION(N, S, D, suffix, same) \
  BUILTIN D##N convert_##D##N##suffix(S##N x) { return convert_##D##N##same(x); }
#define SAME_CONVERSION(S, D, suffix, same) FOR_EACH_WIDTH(FORWARD_CONVERSION, S, D, suffix, same)

// For conversions that have nothing to round. `saturation` is _sat or empty.
#define IGNORE_ROUNDING(S, D, saturation)              \
  SAME_CONVERSION(S, D, saturation##_rte, saturation)  \
  SAME_CONVERSION(S, D, saturation##_rtz, saturation)  \
  SAME_CONVERSION(S, D, saturation##_rtp, saturation)  \
  SAME_CONVERSION(S, D, saturation##_rtn, saturation)
#define EXACT_CONVERSIONS(S, D) PLAIN_CONVERSION(S, D) IGNORE_ROUNDING(S, D, )
// clang-format on
