// vload_half, vstore_half and their aligned forms, in which three components take the room of four.
#include "builtins/half_bits.h"

#define ALIGNED_STRIDE(N) (N == 3 ? 4 : N)

// clang-format off
#define VECTOR_LOADS(N, space)                                                                      \
  BUILTIN float##N vload_half##N(size_t offset, const space half* p) {                              \
    return __half_to_float(vload##N(offset, (const space ushort*)p));                               \
  }                                                                                                 \
  BUILTIN float##N vloada_half##N(size_t offset, const space half* p) {                             \
    return vload_half##N(0, p + offset * ALIGNED_STRIDE(N));                                        \
  }
#define LOADS(space, ...)                                                                           \
  BUILTIN float vload_half(size_t offset, const space half* p) {                                    \
    return __half_to_float(((const space ushort*)p)[offset]);                                       \
  }                                                                                                 \
  FOR_EACH_VECTOR_WIDTH(VECTOR_LOADS, space)

#define VECTOR_STORES(N, T, space, suffix, rounding)                                                \
  BUILTIN void vstore_half##N##suffix(T##N data, size_t offset, space half* p) {                    \
    vstore##N(__to_half(data, rounding), offset, (space ushort*)p);                                 \
  }                                                                                                 \
  BUILTIN void vstorea_half##N##suffix(T##N data, size_t offset, space half* p) {                   \
    vstore_half##N##suffix(data, 0, p + offset * ALIGNED_STRIDE(N));                                \
  }
#define ROUNDED_STORES(T, space, suffix, rounding)                                                  \
  BUILTIN void vstore_half##suffix(T data, size_t offset, space half* p) {                          \
    ((space ushort*)p)[offset] = __to_half(data, rounding);                                         \
  }                                                                                                 \
  FOR_EACH_VECTOR_WIDTH(VECTOR_STORES, T, space, suffix, rounding)
#define STORES(space, ...)                                                                          \
  FOR_EACH_WIDE_FLOAT(ROUNDED_STORES, space, , kToNearestEven)                                      \
  FOR_EACH_WIDE_FLOAT(ROUNDED_STORES, space, _rte, kToNearestEven)                                  \
  FOR_EACH_WIDE_FLOAT(ROUNDED_STORES, space, _rtz, kTowardZero)                                     \
  FOR_EACH_WIDE_FLOAT(ROUNDED_STORES, space, _rtp, kUpward)                                         \
  FOR_EACH_WIDE_FLOAT(ROUNDED_STORES, space, _rtn, kDownward)
// clang-format on

FOR_EACH_SPACE(LOADS)
FOR_EACH_WRITABLE_SPACE(STORES)
