// vloadN and vstoreN, whose address needs only the alignment of one component.
#include "builtins/overloads.h"

// clang-format off
#define UNALIGNED_TYPE(N, T) typedef T##N Unaligned_##T##N __attribute__((aligned(sizeof(T))));

#define LOAD(N, T, space)                                            \
  BUILTIN T##N vload##N(size_t offset, const space T* p) {           \
    return *(const space Unaligned_##T##N*)(p + offset * N);         \
  }
#define STORE(N, T, space)                                           \
  BUILTIN void vstore##N(T##N data, size_t offset, space T* p) {     \
    *(space Unaligned_##T##N*)(p + offset * N) = data;               \
  }
#define FOR_EACH_UNPADDED_WIDTH(M, ...) M(2, __VA_ARGS__) M(4, __VA_ARGS__) M(8, __VA_ARGS__) M(16, __VA_ARGS__)

// An access through a pointer to three components would touch a fourth.
#define LOADS(space, T)                                              \
  FOR_EACH_UNPADDED_WIDTH(LOAD, T, space)                            \
  BUILTIN T##3 vload3(size_t offset, const space T* p) {             \
    return BUILD_VECTOR(T, 3, ARRAY_ELEMENT, p + offset * 3);        \
  }
#define STORES(space, T)                                             \
  FOR_EACH_UNPADDED_WIDTH(STORE, T, space)                           \
  BUILTIN void vstore3(T##3 data, size_t offset, space T* p) {       \
    p += offset * 3;                                                 \
    p[0] = data.x;                                                   \
    p[1] = data.y;                                                   \
    p[2] = data.z;                                                   \
  }

#define LOADS_AND_STORES(T) \
  FOR_EACH_UNPADDED_WIDTH(UNALIGNED_TYPE, T) FOR_EACH_SPACE(LOADS, T) FOR_EACH_WRITABLE_SPACE(STORES, T)
// clang-format on

FOR_EACH_TYPE(LOADS_AND_STORES)
