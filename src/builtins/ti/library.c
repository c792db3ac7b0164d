/* The C library of the DSP. The compiler translates it when a program leaves a symbol undefined. */
#include <dsp_c.h>
#include <dsp_edmamgr.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <math_functions.h>

/* clang-format off */
void __mfence(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __cache_l1d_flush(void) { __mfence(); }
void __cache_l2_flush(void) { __mfence(); }
void __cache_l2_wbinv(uint8_t* memory, size_t bytes) { __mfence(); }
void __cache_l2_inv(uint8_t* memory, size_t bytes) { __mfence(); }
void __touch(const char* memory, uint32_t bytes) {}

void abort(void) { __kernel_abort(); }
void exit(int status) { __kernel_exit(status); }
void* malloc(size_t bytes) { return __malloc_ddr(bytes); }
void* calloc(size_t count, size_t bytes) { return __calloc_ddr(count, bytes); }
void* realloc(void* block, size_t bytes) { return __realloc_ddr(block, bytes); }
void* memalign(size_t alignment, size_t bytes) { return __memalign_ddr(alignment, bytes); }
void free(void* block) { __free_ddr(block); }
int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

/* The generator that the C standard gives as its example. */
static unsigned randomState __attribute__((section(".mem_l2"))) = 1;
void srand(unsigned seed) { randomState = seed; }
int rand(void) { return (randomState = randomState * 1103515245 + 12345) >> 16 & RAND_MAX; }

int puts(const char* text) { return printf("%s\n", text); }
int putchar(int letter) { return printf("%c", letter) < 0 ? EOF : letter; }
int fflush(FILE* stream) { return 0; }

int omp_get_thread_num(void) { return 0; }
int omp_get_num_threads(void) { return 1; }
int omp_get_max_threads(void) { return 1; }
int omp_get_num_procs(void) { return 1; }
int omp_in_parallel(void) { return 0; }
void omp_set_num_threads(int count) {}
double omp_get_wtime(void) { return __clock64() / (__dsp_frequency() * 1e6); }

void* memcpy(void* to, const void* from, size_t bytes) { return __builtin_memcpy(to, from, bytes); }
void* memmove(void* to, const void* from, size_t bytes) { return __builtin_memmove(to, from, bytes); }
void* memset(void* to, int byte, size_t bytes) { return __builtin_memset(to, byte, bytes); }
int strcmp(const char* left, const char* right) { return strncmp(left, right, SIZE_MAX); }
char* strcpy(char* to, const char* from) { return memcpy(to, from, strlen(from) + 1); }
char* strcat(char* to, const char* from) { strcpy(to + strlen(to), from); return to; }
/* clang-format on */

int memcmp(const void* left, const void* right, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) {
    const int difference = ((const uint8_t*)left)[i] - ((const uint8_t*)right)[i];
    if (difference != 0) return difference;
  }
  return 0;
}

size_t strlen(const char* text) {
  size_t length = 0;
  while (text[length] != 0) ++length;
  return length;
}

int strncmp(const char* left, const char* right, size_t most) {
  for (size_t i = 0; i < most; ++i) {
    if (left[i] != right[i] || left[i] == 0) return (uint8_t)left[i] - (uint8_t)right[i];
  }
  return 0;
}

char* strncpy(char* to, const char* from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i) to[i] = *from != 0 ? *from++ : 0;
  return to;
}

char* strchr(const char* text, int letter) {
  for (; *text != (char)letter; ++text) {
    if (*text == 0) return NULL;
  }
  return (char*)text;
}

/* An overloadable declaration has the symbol of the OpenCL C built-in, and a label gives the C function its own. */
/* clang-format off */
#define FORWARD(T, name, builtin, parameters, arguments) \
  T __attribute__((overloadable)) builtin parameters;    \
  T c_##name parameters __asm__(#name);                  \
  T c_##name parameters { return builtin arguments; }
#define UNARY(name) FORWARD(double, name, name, (double x), (x)) FORWARD(float, name##f, name, (float x), (x))
#define BINARY(name) \
  FORWARD(double, name, name, (double x, double y), (x, y)) FORWARD(float, name##f, name, (float x, float y), (x, y))
__FOR_EACH_UNARY(UNARY)
__FOR_EACH_BINARY(BINARY)
FORWARD(double, ldexp, ldexp, (double x, int exponent), (x, exponent))
FORWARD(float, ldexpf, ldexp, (float x, int exponent), (x, exponent))
FORWARD(double, frexp, frexp, (double x, int* exponent), (x, exponent))
FORWARD(float, frexpf, frexp, (float x, int* exponent), (x, exponent))
FORWARD(double, modf, modf, (double x, double* whole), (x, whole))
FORWARD(float, modff, modf, (float x, float* whole), (x, whole))
/* clang-format on */
