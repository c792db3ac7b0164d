// The math built-ins in single precision.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define real float
#define word uint
#define BY_PRECISION(forFloat, forDouble) ((float)(forFloat))
#define MANTISSA_BITS 23
#define EXPONENT_BIAS 127

#include "builtins/math/basics.h"
#include "builtins/math/float_polynomials.h"

// ln(1 + f) - f + addend, for 1 + f between sqrt(1/2) and sqrt(2).
HELPER float logTail(float f, float addend) {
  return mad(f * f, logPolynomial(f), addend);
}

// The product is exact in double, and a sum rounded to odd can be rounded again without harm.
SHARED_HELPER float emulateFma(float a, float b, float c) {
  const double product = (double)a * b;
  const double sum = product + c;
  const double part = sum - product;
  const double error = (product - (sum - part)) + (c - part);
  const ulong towardZero = as_ulong(sum) - ((as_ulong(sum) ^ as_ulong(error)) >> 63);
  return fabs(error) > 0 ? as_double(towardZero | 1) : sum;
}

#include "builtins/math/functions.h"
#include "builtins/math/reduced_accuracy.h"
#include "builtins/math/relaxed.h"
