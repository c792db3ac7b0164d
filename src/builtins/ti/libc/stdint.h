/* Integers of fixed width. */
#pragma once

typedef signed char int8_t, int_least8_t, int_fast8_t;
typedef unsigned char uint8_t, uint_least8_t, uint_fast8_t;
typedef short int16_t, int_least16_t, int_fast16_t;
typedef unsigned short uint16_t, uint_least16_t, uint_fast16_t;
typedef int int32_t, int_least32_t, int_fast32_t;
typedef unsigned int uint32_t, uint_least32_t, uint_fast32_t;
typedef __INT64_TYPE__ int64_t, int_least64_t, int_fast64_t;
typedef __UINT64_TYPE__ uint64_t, uint_least64_t, uint_fast64_t;
#ifndef __OPENCL_C_VERSION__
typedef int64_t intptr_t, intmax_t;
typedef uint64_t uintptr_t, uintmax_t;
#endif

#define INT8_MAX __INT8_MAX__
#define INT8_MIN (-INT8_MAX - 1)
#define UINT8_MAX __UINT8_MAX__
#define INT8_C __INT8_C
#define UINT8_C __UINT8_C
#define INT16_MAX __INT16_MAX__
#define INT16_MIN (-INT16_MAX - 1)
#define UINT16_MAX __UINT16_MAX__
#define INT16_C __INT16_C
#define UINT16_C __UINT16_C
#define INT32_MAX __INT32_MAX__
#define INT32_MIN (-INT32_MAX - 1)
#define UINT32_MAX __UINT32_MAX__
#define INT32_C __INT32_C
#define UINT32_C __UINT32_C
#define INT64_MAX __INT64_MAX__
#define INT64_MIN (-INT64_MAX - 1)
#define UINT64_MAX __UINT64_MAX__
#define INT64_C __INT64_C
#define UINT64_C __UINT64_C
#define SIZE_MAX __SIZE_MAX__
