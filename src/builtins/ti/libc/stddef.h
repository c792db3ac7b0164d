/* Sizes have 64 bits, as pointers do. */
#pragma once

#ifndef __OPENCL_C_VERSION__
typedef __SIZE_TYPE__ size_t;
typedef __PTRDIFF_TYPE__ ptrdiff_t;
#endif

#ifndef NULL
#define NULL ((void*)0)
#endif
#define offsetof(Type, member) __builtin_offsetof(Type, member)
