/* Output goes to the host's standard output. There are no files. */
#pragma once

#include "stddef.h"

#ifndef __OPENCL_C_VERSION__
typedef struct __file FILE;
#define stdout ((FILE*)1)
#define stderr ((FILE*)2)
#define EOF (-1)

int printf(const char* format, ...);
int puts(const char* text);
int putchar(int letter);
int fflush(FILE* stream);
#define fprintf(stream, ...) printf(__VA_ARGS__)
#endif
