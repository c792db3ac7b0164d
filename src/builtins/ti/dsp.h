/* What TI's OpenCL C adds to the built-in functions. Every kernel has it without an #include. */
#pragma once

#include "c6x_intrinsics.h"
#include "libc/stdint.h"

/* After the types that it uses. */
#include "dsp_c.h"

/* Copies on the runtime's DMA channels. The destination comes first. Each has finished when it returns. */
static inline event_t __copy_1D1D(event_t event, void* dst, const void* src, uint32_t bytes) {
  __kernel_copy(dst, src, bytes, 1, 0, 0);
  return event;
}

static inline event_t __copy_2D1D(event_t event, void* dst, const void* src, uint32_t bytes, uint32_t num_lines,
                                  int32_t pitch) {
  __kernel_copy(dst, src, bytes, num_lines, bytes, pitch);
  return event;
}

static inline event_t __copy_1D2D(event_t event, void* dst, const void* src, uint32_t bytes, uint32_t num_lines,
                                  int32_t pitch) {
  __kernel_copy(dst, src, bytes, num_lines, pitch, bytes);
  return event;
}

static inline void __copy_wait(event_t event) {}

/* An overload hides the built-in ones unless all are declared. That is slow, so it waits for a source that needs it. */
#ifdef __ALL_BUILTINS_DECLARED
#define __OVERLOAD static inline __attribute__((overloadable))

__OVERLOAD uint dot(uchar4 a, uchar4 b) {
  return _dotpu4(as_uint(a), as_uint(b));
}

__OVERLOAD int dot(char4 a, uchar4 b) {
  return _dotpsu4(as_int(a), as_uint(b));
}

__OVERLOAD int dot(short2 a, short2 b) {
  return _dotp2(as_int(a), as_int(b));
}

/* Local and global memory share their addresses. */
#define __GLOBAL_COPY(T)                                                                                      \
  __OVERLOAD event_t async_work_group_copy(global T* dst, const global T* src, size_t count, event_t event) { \
    return async_work_group_copy((local T*)(ulong)dst, src, count, event);                                    \
  }
/* clang-format off */
#define __GLOBAL_COPIES(T) \
  __GLOBAL_COPY(T) __GLOBAL_COPY(T##2) __GLOBAL_COPY(T##3) __GLOBAL_COPY(T##4) __GLOBAL_COPY(T##8) __GLOBAL_COPY(T##16)
__GLOBAL_COPIES(char) __GLOBAL_COPIES(short) __GLOBAL_COPIES(int) __GLOBAL_COPIES(long) __GLOBAL_COPIES(float)
__GLOBAL_COPIES(uchar) __GLOBAL_COPIES(ushort) __GLOBAL_COPIES(uint) __GLOBAL_COPIES(ulong) __GLOBAL_COPIES(double)
/* clang-format on */
#endif
