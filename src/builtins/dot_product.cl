// The dot products of four bytes, as vectors and packed into a word.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

// `signs` has an s or a u for each operand. `product` is an expression in the words `a` and `b`.
// clang-format off
#define DOT_PRODUCTS(R, A, B, signs, product)                                                                 \
  BUILTIN R dot_4x8packed_##signs##_##R(uint a, uint b) { return product; }                                   \
  BUILTIN R dot_acc_sat_4x8packed_##signs##_##R(uint a, uint b, R sum) {                                      \
    return __builtin_elementwise_add_sat(sum, (R)product);                                                    \
  }                                                                                                           \
  BUILTIN R dot(A##4 a, B##4 b) { return dot_4x8packed_##signs##_##R(as_uint(a), as_uint(b)); }               \
  BUILTIN R dot_acc_sat(A##4 a, B##4 b, R sum) {                                                              \
    return dot_acc_sat_4x8packed_##signs##_##R(as_uint(a), as_uint(b), sum);                                  \
  }
// clang-format on

DOT_PRODUCTS(uint, uchar, uchar, uu, __ls_dot_unsigned(a, b, 0))
DOT_PRODUCTS(int, char, char, ss, __ls_dot_signed(a, b, 0))
DOT_PRODUCTS(int, uchar, char, us, __ls_dot_mixed(a, b, 0))
DOT_PRODUCTS(int, char, uchar, su, __ls_dot_mixed(b, a, 0))
