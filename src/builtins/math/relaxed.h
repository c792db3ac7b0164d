// What the frontend calls in place of a float built-in when the build options allow a larger error: sqrt unless it has
// to be rounded correctly, and the others under -cl-unsafe-math-optimizations. Only hardware approximations pay.
#pragma once

#define RELAXED(name, approximation) UNARY_AS(__relaxed_##name, __ls_has_approximations() ? (approximation) : name(x))

RELAXED(sqrt, __ls_approximate_sqrt(x))
RELAXED(sin, __ls_approximate_sin(x))
RELAXED(cos, __ls_approximate_cos(x))
RELAXED(log2, __ls_approximate_log2(x))
RELAXED(log, __ls_approximate_log2(x) * M_LN2_F)
RELAXED(exp, exp2(x* kLog2E))
