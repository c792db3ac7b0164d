// What the math built-ins must return, from the C library in long double, and the arguments to try them on.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace lockstep::test {

/// Each value is exact in the type under test.
struct MathArguments {
  long double x = 0, y = 0, z = 0;
  int n = 0;
};

struct MathFunction {
  std::string name;
  /// OpenCL C over the reals x, y and z and the int n. The real r and the int i may take second results.
  std::string expression;
  double ulpLimit = 0;
  long double (*reference)(const MathArguments&) = nullptr;
};

/// T is float or double.
template <typename T>
std::vector<MathFunction> mathFunctions();

/// Every pair of special values, then `randomCount` seeded cases aimed at where the algorithms are weakest.
template <typename T>
std::vector<MathArguments> mathArguments(size_t randomCount);

/// The error in units of T's last place. It is infinite for a wrong NaN or a zero of the wrong sign.
template <typename T>
double ulpError(T result, long double expected);

}  // namespace lockstep::test
