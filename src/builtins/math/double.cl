// The math built-ins in double precision.
#include "builtins/overloads.h"
#include "builtins/primitives.h"

#define real double
#define word ulong
#define BY_PRECISION(forFloat, forDouble) ((double)(forDouble))
#define MANTISSA_BITS 52
#define EXPONENT_BIAS 1023

#include "builtins/math/basics.h"
#include "builtins/math/double_polynomials.h"

// ln(1 + f) - f + addend, for 1 + f between sqrt(1/2) and sqrt(2).
// With s = f / (2 + f), ln(1 + f) = 2 atanh(s) and 2s = f - sf.
HELPER double logTail(double f, double addend) {
  const double s = f / (2 + f);
  const double z = s * s;
  return mad(s, mad(z, logPolynomial(z), -f), addend);
}

HELPER double roundToOdd(Pair sum) {
  const ulong towardZero = bitsOf(sum.high) - ((bitsOf(sum.high) ^ bitsOf(sum.low)) >> 63);
  return sum.low != 0 ? fromBits(towardZero | 1) : sum.high;
}

// Boldo and Melquiond's method, on operands scaled so that nothing overflows or underflows.
SHARED_HELPER double emulateFma(double a, double b, double c) {
  int exponentA, exponentB, exponentC;
  const double mantissaA = frexp(a, &exponentA);
  const double mantissaB = frexp(b, &exponentB);
  const double mantissaC = frexp(c, &exponentC);
  const int exponent = exponentA + exponentB;
  const int gap = exponentC - exponent;
  if (RARE(!isFiniteNonzero(a) || !isFiniteNonzero(b))) return a * b + c;
  if (RARE(c == 0)) return a * b;
  if (RARE(!isFiniteNonzero(c) || gap > 60)) return c;

  // An addend far below the product only breaks ties, and does so as well when it is moved up.
  const Pair product = exactProduct(mantissaA, mantissaB);
  const Pair head = exactSum(mantissaC * powerOfTwo(gap < -200 ? -200 : gap), product.high);
  const Pair sum = exactSum(head.high, roundToOdd(exactSum(head.low, product.low)));
  const double result = ldexp(sum.high, exponent);
  if (RARE(fabs(result) <= kMinNormal && sum.low != 0)) {
    // Scaling has rounded a second time. If that was a tie, the part dropped by the first rounding decides it.
    const double halfStep = ldexp(1.0, -1075 - exponent);
    if (fabs(sum.high - ldexp(result, -exponent)) == halfStep) {
      return copysign(ldexp(sum.high + copysign(halfStep, sum.low), exponent), result);
    }
  }
  return result;
}

#include "builtins/math/functions.h"
