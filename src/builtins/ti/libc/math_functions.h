/* The functions of math.h whose arguments all have the type of their result. */
#pragma once

/* clang-format off */
#define __FOR_EACH_UNARY(M)                                                                                  \
  M(acos) M(acosh) M(asin) M(asinh) M(atan) M(atanh) M(cbrt) M(ceil) M(cos) M(cosh) M(erf) M(erfc) M(exp)    \
  M(exp2) M(expm1) M(fabs) M(floor) M(lgamma) M(log) M(log10) M(log1p) M(log2) M(rint) M(round) M(sin)       \
  M(sinh) M(sqrt) M(tan) M(tanh) M(tgamma) M(trunc)
#define __FOR_EACH_BINARY(M) M(atan2) M(copysign) M(fdim) M(fmax) M(fmin) M(fmod) M(hypot) M(pow) M(remainder)
/* clang-format on */
