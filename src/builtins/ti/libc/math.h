/* Each function is the OpenCL C built-in of that name, with its accuracy. */
#pragma once

#include "math_functions.h"

#ifndef __OPENCL_C_VERSION__
#define M_E 2.71828182845904523536
#define M_LN2 0.69314718055994530942
#define M_PI 3.14159265358979323846
#define M_PI_2 1.57079632679489661923
#define M_SQRT2 1.41421356237309504880
#define HUGE_VAL __builtin_inf()
#define INFINITY __builtin_inff()
#define NAN __builtin_nanf("")
#define isnan(x) __builtin_isnan(x)
#define isinf(x) __builtin_isinf(x)
#define isfinite(x) __builtin_isfinite(x)
#define signbit(x) __builtin_signbit(x)

/* clang-format off */
#define __DECLARE_UNARY(name) double name(double x); float name##f(float x);
#define __DECLARE_BINARY(name) double name(double x, double y); float name##f(float x, float y);
__FOR_EACH_UNARY(__DECLARE_UNARY)
__FOR_EACH_BINARY(__DECLARE_BINARY)
/* clang-format on */

double ldexp(double x, int exponent);
float ldexpf(float x, int exponent);
double frexp(double x, int* exponent);
float frexpf(float x, int* exponent);
double modf(double x, double* whole);
float modff(float x, float* whole);
#endif
