// The run-time part of printf. protocol/printf_record.hpp describes the buffer.
#include "builtins/primitives.h"

typedef struct {
  ulong capacity, reserved;
  ulong words[];
} PrintfBuffer;

// Returns room for one record, or null if the buffer is full.
global ulong* __ls_printf_reserve(ulong words) {
  global PrintfBuffer* buffer = __ls_launch_header()->printfBuffer;
  const ulong begin = __atomic_fetch_add(&buffer->reserved, words, __ATOMIC_RELAXED);
  if (begin + words <= buffer->capacity) return buffer->words + begin;
  // Only the first record that does not fit begins inside the buffer.
  if (begin < buffer->capacity) buffer->words[begin] = 0;
  return 0;
}
