// The built-ins that are one instruction or only work on bits, and so are the same in half, float and double.
// The including file defines `real`, the unsigned integer `word` of its size and MANTISSA_BITS.
#pragma once

// Define the vector overloads of a function of one or two reals.
#define UNARY_VECTORS(name) VECTORIZE_V(real, name, real)
#define BINARY_VECTORS(name) VECTORIZE_VV(real, name, real, real)

#define kSignBit ((word)1 << (8 * sizeof(word) - 1))
#define kMantissaMask (((word)1 << MANTISSA_BITS) - 1)
#define kInfinity ((real)INFINITY)

// These are one instruction each, and so are inlined when the library is built.
#define INSTRUCTION BUILTIN __attribute__((always_inline))
INSTRUCTION real fabs(real x) {
  return __builtin_elementwise_abs(x);
}
INSTRUCTION real sqrt(real x) {
  return __builtin_elementwise_sqrt(x);
}
INSTRUCTION real floor(real x) {
  return __builtin_elementwise_floor(x);
}
INSTRUCTION real ceil(real x) {
  return __builtin_elementwise_ceil(x);
}
INSTRUCTION real trunc(real x) {
  return __builtin_elementwise_trunc(x);
}
INSTRUCTION real rint(real x) {
  return __builtin_elementwise_roundeven(x);
}
INSTRUCTION real copysign(real x, real y) {
  return __builtin_elementwise_copysign(x, y);
}
INSTRUCTION real fmin(real x, real y) {
  return __builtin_elementwise_minnum(x, y);
}
INSTRUCTION real fmax(real x, real y) {
  return __builtin_elementwise_maxnum(x, y);
}
INSTRUCTION real mad(real a, real b, real c) {
#pragma OPENCL FP_CONTRACT ON
  return a * b + c;
}

UNARY_VECTORS(fabs)
UNARY_VECTORS(sqrt)
UNARY_VECTORS(floor)
UNARY_VECTORS(ceil)
UNARY_VECTORS(trunc)
UNARY_VECTORS(rint)
BINARY_VECTORS(copysign)
BINARY_VECTORS(fmin)
BINARY_VECTORS(fmax)
VECTORIZE_VS(real, fmin, real, real)
VECTORIZE_VS(real, fmax, real, real)
VECTORIZE_VVV(real, mad, real, real, real)

HELPER word bitsOf(real x) {
  return __builtin_astype(x, word);
}
HELPER real fromBits(word bits) {
  return __builtin_astype(bits, real);
}

BUILTIN real nextafter(real x, real y) {
  const word step = (x < y) == (x > 0) ? 1 : -1;
  const real neighbor = x == 0 ? copysign(fromBits(1), y) : fromBits(bitsOf(x) + step);
  const real unlessNan = x == y ? y : neighbor;
  return __builtin_isunordered(x, y) ? x + y : unlessNan;
}
BINARY_VECTORS(nextafter)

BUILTIN real nan(word code) {
  return fromBits(bitsOf(kInfinity) | (kMantissaMask + 1) / 2 | (code & kMantissaMask));
}
VECTORIZE_V(real, nan, word)
