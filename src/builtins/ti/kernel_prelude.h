/* Stands in front of every kernel source that is built for the DSP. */
#pragma clang system_header

#define __TI_OCL 1
#define __TI_OCL_VERSION 0x01020002U

/* Headers that kernels share with C declare variadic functions. */
#pragma OPENCL EXTENSION __cl_clang_variadic_functions : enable

/* Clang refuses a kernel parameter whose type has one of these names. */
typedef __SIZE_TYPE__ __ti_size_t;
typedef __PTRDIFF_TYPE__ __ti_ptrdiff_t;
typedef __INTPTR_TYPE__ __ti_intptr_t;
typedef __UINTPTR_TYPE__ __ti_uintptr_t;
#define size_t __ti_size_t
#define ptrdiff_t __ti_ptrdiff_t
#define intptr_t __ti_intptr_t
#define uintptr_t __ti_uintptr_t

#include "dsp.h"
