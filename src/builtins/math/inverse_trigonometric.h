// The inverse trigonometric functions. `halfTurn` is the unit of the result: pi for radians, 1 for the pi forms.
#pragma once

HELPER real fromRadians(real angle, real halfTurn) {
  return halfTurn == 1 ? angle * kInversePi : angle;
}

// asin|x| if |x| <= 1/2, and otherwise acos|x| / 2, which is asin(sqrt((1 - |x|) / 2)).
HELPER real reducedAsin(real x, real halfTurn) {
  const real a = fabs(x);
  const real halfVersine = mad(a, (real)-0.5f, (real)0.5f);
  const real root = sqrt(halfVersine);
  const real z = a > 0.5f ? halfVersine : a * a;
  const real s = a > 0.5f ? root : a;
  return fromRadians(mad(s * z, asinPolynomial(z), s), halfTurn);
}

HELPER real arcSine(real x, real halfTurn) {
  const real angle = reducedAsin(x, halfTurn);
  return copysign(fabs(x) > 0.5f ? mad(angle, (real)-2, halfTurn / 2) : angle, x);
}

HELPER real arcCosine(real x, real halfTurn) {
  const real angle = copysign(reducedAsin(x, halfTurn), x);
  const real nearEnds = mad(angle, (real)2, x < 0 ? halfTurn : 0);
  return fabs(x) > 0.5f ? nearEnds : halfTurn / 2 - angle;
}

// atan(t), or atan(1 / t) if `inverted`, for t in [0, 1].
HELPER real firstQuadrantAngle(real t, bool inverted, real halfTurn) {
  const real angle = fromRadians(mad(t * (t * t), atanPolynomial(t * t), t), halfTurn);
  const real complement = halfTurn / 2 - angle;
  return inverted ? complement : angle;
}

HELPER real arcTangent(real x, real halfTurn) {
  const real a = fabs(x);
  return copysign(firstQuadrantAngle(atMost(a, 1 / a), a > 1, halfTurn), x);
}

HELPER real arcTangent(real y, real x, real halfTurn) {
  const real rise = fabs(y), run = fabs(x);
  const bool steep = rise > run;
  real angle = firstQuadrantAngle((steep ? run : rise) / (steep ? rise : run), steep, halfTurn);
  // Two zeros or two infinities have no quotient.
  const real ifEqual = rise == 0 ? 0 : halfTurn / 4;
  angle = rise == run ? ifEqual : angle;
  return copysign(hasSignBit(x) ? halfTurn - angle : angle, y);
}

BUILTIN real asin(real x) {
  return arcSine(x, kPi);
}
BUILTIN real acos(real x) {
  return arcCosine(x, kPi);
}
BUILTIN real atan(real x) {
  return arcTangent(x, kPi);
}
BUILTIN real atan2(real y, real x) {
  return arcTangent(y, x, kPi);
}
BUILTIN real asinpi(real x) {
  return arcSine(x, 1);
}
BUILTIN real acospi(real x) {
  return arcCosine(x, 1);
}
BUILTIN real atanpi(real x) {
  return arcTangent(x, 1);
}
BUILTIN real atan2pi(real y, real x) {
  return arcTangent(y, x, 1);
}
UNARY_VECTORS(asin)
UNARY_VECTORS(acos)
UNARY_VECTORS(atan)
BINARY_VECTORS(atan2)
UNARY_VECTORS(asinpi)
UNARY_VECTORS(acospi)
UNARY_VECTORS(atanpi)
BINARY_VECTORS(atan2pi)
