/* A failed assertion prints its place and aborts the kernel. NDEBUG counts anew at each #include. */
#include "stdio.h"
#include "stdlib.h"

#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#else
#define assert(condition) \
  ((condition) ? (void)0  \
               : (printf("Assertion failed, (%s), file %s, line %d\n", #condition, __FILE__, __LINE__), abort()))
#endif
