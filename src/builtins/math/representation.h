// The built-ins that take a number apart or put it together.
#pragma once

// A finite, nonzero number as mantissa * 2^exponent, with |mantissa| in [1, 2).
typedef struct {
  real mantissa;
  int exponent;
} Normalized;

HELPER Normalized splitNormal(real x) {
  return (Normalized){fromBits((bitsOf(x) & (kSignBit | kMantissaMask)) | bitsOf(1)),
                      (int)(bitsOf(fabs(x)) >> MANTISSA_BITS) - EXPONENT_BIAS};
}

HELPER Normalized splitSubnormal(real x) {
  const Normalized scaled = splitNormal(x * (1 / kEpsilon));
  return (Normalized){scaled.mantissa, scaled.exponent - MANTISSA_BITS};
}

BUILTIN real frexp(real x, private int* exponent) {
  Normalized parts = splitNormal(x);
  if (RARE(!isPositiveNormal(fabs(x)))) {
    const Normalized subnormal = splitSubnormal(x);
    parts = (Normalized){isFiniteNonzero(x) ? subnormal.mantissa : x, isFiniteNonzero(x) ? subnormal.exponent : -1};
  }
  *exponent = parts.exponent + 1;
  return 0.5f * parts.mantissa;
}
VECTORIZE_VP(real, frexp, real, int)

BUILTIN int ilogb(real x) {
  _Static_assert(FP_ILOGBNAN == INT_MAX, "NaN and the infinities share one case");
  int exponent = splitNormal(x).exponent;
  if (RARE(!isPositiveNormal(fabs(x)))) {
    const int special = x == 0 ? FP_ILOGB0 : INT_MAX;
    exponent = isFiniteNonzero(x) ? splitSubnormal(x).exponent : special;
  }
  return exponent;
}
VECTORIZE_V(int, ilogb, real)

BUILTIN real logb(real x) {
  real exponent = splitNormal(x).exponent;
  if (RARE(!isPositiveNormal(fabs(x)))) {
    const real special = x == 0 ? -kInfinity : fabs(x);
    exponent = isFiniteNonzero(x) ? splitSubnormal(x).exponent : special;
  }
  return exponent;
}
UNARY_VECTORS(logb)

HELPER int nearestNormalExponent(int n) {
  return __builtin_elementwise_min(__builtin_elementwise_max(n, 1 - EXPONENT_BIAS), EXPONENT_BIAS);
}

// The largest step comes last: if an earlier one had to round, the last one gives zero, so nothing rounds twice.
BUILTIN real ldexp(real x, int n) {
  const int last = nearestNormalExponent(n);
  if (RARE(n != last)) {
    const int middle = nearestNormalExponent(n - last);
    x = x * powerOfTwo(nearestNormalExponent(n - last - middle)) * powerOfTwo(middle);
  }
  return x * powerOfTwo(last);
}
VECTORIZE_VV(real, ldexp, real, int)
VECTORIZE_VS(real, ldexp, real, int)
