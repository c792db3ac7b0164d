// Checks OpenCL C expressions against values worked out beforehand.
#pragma once

#include <string>
#include <vector>

#include "support/cl_test.hpp"

namespace lockstep::test {

struct Expectation {
  std::string expression;
  double value = 0;
  double relativeError = 0;
};

class ValuesTest : public ClTest {
 protected:
  /// The expressions can use `one`, a float of value 1 that the compiler does not know, and what `setUp` declares.
  void expectValues(const std::vector<Expectation>& expectations, const std::string& setUp = "");
};

}  // namespace lockstep::test
