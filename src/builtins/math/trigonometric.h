// Sine, cosine and tangent, of radians and of half turns.
#pragma once

// For |x| <= pi/2. Rounding must not carry the result past 1: programs take acos of it, or sqrt(1 - s * s).
HELPER real sinToQuarterTurn(real x) {
  return within(mad(x * (x * x), sinToQuarterTurnPolynomial(x * x), x), 1);
}
// For |x| <= pi/4.
HELPER real sinNearZero(real x) {
  return mad(x * (x * x), sinPolynomial(x * x), x);
}
HELPER real cosNearZero(real x) {
  return mad(x * x, cosPolynomial(x * x), (real)1);
}

// tan(x), or its inverse, for |x| <= pi/4.
HELPER real tanNearZero(real x, bool invert) {
  const real sine = sinNearZero(x), cosine = cosNearZero(x);
  return (invert ? cosine : sine) / (invert ? sine : cosine);
}

HELPER word bitAsSign(word bits, int position) {
  return bits << (8 * sizeof(word) - 1 - position);
}

BUILTIN real sin(real x) {
  const ReducedAngle angle = reduceAngle(x, 1, 0);
  return flipSign(sinToQuarterTurn(angle.rest), bitsOf(x) ^ bitAsSign(angle.count, 0));
}
UNARY_VECTORS(sin)

BUILTIN real cos(real x) {
  const ReducedAngle angle = reduceAngle(x, 1, 0.5f);
  return flipSign(sinToQuarterTurn(angle.rest), ~bitAsSign(angle.count, 0));
}
UNARY_VECTORS(cos)

BUILTIN real sincos(real x, private real* cosineOut) {
  const ReducedAngle angle = reduceAngle(x, 2, 0);
  const real sine = sinNearZero(angle.rest), cosine = cosNearZero(angle.rest);
  const bool odd = angle.count & 1;
  *cosineOut = flipSign(odd ? sine : cosine, bitAsSign(angle.count + 1, 1));
  return flipSign(odd ? cosine : sine, bitsOf(x) ^ bitAsSign(angle.count, 1));
}
VECTORIZE_VP(real, sincos, real, real)

BUILTIN real tan(real x) {
  const ReducedAngle angle = reduceAngle(x, 2, 0);
  return flipSign(tanNearZero(angle.rest, angle.count & 1), bitsOf(x) ^ bitAsSign(angle.count, 0));
}
UNARY_VECTORS(tan)

BUILTIN real sinpi(real x) {
  const real halfTurns = moduloTwo(x);
  const real folded = atMost(fabs(halfTurns), 1 - fabs(halfTurns));
  return copysign(sinToQuarterTurn(kPi * folded), folded == 0 ? x : halfTurns);
}
UNARY_VECTORS(sinpi)

BUILTIN real cospi(real x) {
  return sinToQuarterTurn(kPi * (0.5f - fabs(moduloTwo(x))));
}
UNARY_VECTORS(cospi)

BUILTIN real tanpi(real x) {
  const real rest = x - rint(x);
  const bool steep = fabs(rest) > 0.25f;
  const real magnitude = tanNearZero(kPi * (steep ? 0.5f - fabs(rest) : fabs(rest)), steep);
  const real signOfZero = moduloTwo(x) == 0 ? x : -x;
  return copysign(magnitude, rest == 0 ? signOfZero : rest);
}
UNARY_VECTORS(tanpi)
