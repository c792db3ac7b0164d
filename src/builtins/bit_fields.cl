// The extended bit operations. A shift takes its count modulo the width, so an empty field needs a case of its own.
#include "builtins/overloads.h"
#include "builtins/type_traits.h"

// clang-format off
#define LOW_BITS(T, count) ((UNSIGNED(T, ))((count) == 0 ? 0 : HIGHEST(UNSIGNED(T, )) >> (BIT_COUNT(T) - (count))))

#define BIT_OPERATIONS(N, T)                                                                                  \
  BUILTIN T##N bit_reverse(T##N x) { return __builtin_elementwise_bitreverse(x); }                            \
  BUILTIN T##N bitfield_insert(T##N base, T##N insert, uint offset, uint count) {                             \
    const T field = LOW_BITS(T, count) << offset;                                                             \
    return (base & (T)~field) | ((insert << offset) & field);                                                 \
  }                                                                                                           \
  BUILTIN UNSIGNED(T, N) bitfield_extract_unsigned(T##N base, uint offset, uint count) {                      \
    return (REINTERPRET(UNSIGNED(T, N), base) >> offset) & LOW_BITS(T, count);                                \
  }                                                                                                           \
  BUILTIN SIGNED(T, N) bitfield_extract_signed(T##N base, uint offset, uint count) {                          \
    const SIGNED(T, N) atTop = REINTERPRET(SIGNED(T, N), base) << (BIT_COUNT(T) - offset - count);            \
    return count == 0 ? (SIGNED(T, N))0 : atTop >> (BIT_COUNT(T) - count);                                    \
  }
// clang-format on

#define AT_ALL_WIDTHS(T) FOR_EACH_WIDTH(BIT_OPERATIONS, T)

FOR_EACH_INTEGER(AT_ALL_WIDTHS)
