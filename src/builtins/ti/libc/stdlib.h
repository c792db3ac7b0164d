/* The heap is that of __heap_init_ddr. */
#pragma once

#include "stddef.h"

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1

void abort(void);
void exit(int status);
void* malloc(size_t bytes);
void* calloc(size_t count, size_t bytes);
void* realloc(void* block, size_t bytes);
void* memalign(size_t alignment, size_t bytes);
void free(void* block);

#ifndef __OPENCL_C_VERSION__
#define RAND_MAX 32767
int rand(void);
void srand(unsigned seed);
int abs(int x);
long labs(long x);
long long llabs(long long x);
#endif
