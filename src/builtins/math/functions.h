// The built-ins that are written once for all precisions. Each file may use the helpers of those before it.
// The including file supplies basics.h, the polynomials, and logTail and emulateFma.
#pragma once

// clang-format off
#include "builtins/math/arithmetic.h"
#include "builtins/math/representation.h"
#include "builtins/math/remainder.h"
#include "builtins/math/exponential.h"
#include "builtins/math/logarithm.h"
#include "builtins/math/power.h"
#include "builtins/math/hyperbolic.h"
#include "builtins/math/angle_reduction.h"
#include "builtins/math/trigonometric.h"
#include "builtins/math/inverse_trigonometric.h"
#include "builtins/math/error_function.h"
#include "builtins/math/gamma.h"
// clang-format on
