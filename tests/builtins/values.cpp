#include "builtins/values.hpp"

#include "builtins/elementwise.hpp"

namespace lockstep::test {

void ValuesTest::expectValues(const std::vector<Expectation>& expectations, const std::string& setUp) {
  std::string source = "kernel void test(global double* out, global float* ones) {\n  float one = *ones;\n" + setUp;
  for (const Expectation& expectation : expectations) source += "\n  *out++ = " + expectation.expression + ";";
  const auto out = zeros<double>(expectations.size());
  run(buildKernel(source + "\n}", "-cl-std=CL3.0"), {.global = {1}}, out, buffer(std::vector{1.0F}));

  const std::vector<double> results = read(out);
  for (size_t i = 0; i < results.size(); ++i) {
    const auto& [expression, value, relativeError] = expectations[i];
    EXPECT_TRUE(isSame(results[i], value) || std::abs(results[i] - value) < std::abs(value) * relativeError)
        << expression << " gave " << results[i] << ", not " << value;
  }
}

}  // namespace lockstep::test
