// Compares built-ins that work on each component with references on the host.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <random>
#include <string>
#include <vector>

#include "support/cl_test.hpp"

namespace lockstep::test {

template <typename T>
std::string typeName() {
  if constexpr (std::is_floating_point_v<T>) return sizeof(T) == 4 ? "float" : "double";
  const char* const names[] = {"char", "short", "int", "long"};
  return (std::is_signed_v<T> ? "" : "u") + std::string(names[std::countr_zero(sizeof(T))]);
}

/// A multiple of every vector width.
inline constexpr size_t kSampleCount = 960;

/// Values of all magnitudes, with many at the edges of the type and next to powers of two.
template <typename T>
std::vector<T> samples(unsigned seed) {
  using Limits = std::numeric_limits<T>;
  std::vector<T> edges{0, 1, static_cast<T>(-1), Limits::min(), Limits::max(), Limits::lowest()};
  if constexpr (std::is_floating_point_v<T>) {
    edges.insert(edges.end(), {T{-0.0}, T{0.5}, T{-0.5}, T{1.5}, T{2.5}, T{-2.5}, Limits::denorm_min(),
                               Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  }
  std::mt19937_64 random(seed);
  std::vector<T> values(kSampleCount);
  for (T& value : values) {
    const uint64_t magnitude = random() % 2 ? random() >> random() % 64 : (1ULL << random() % 64) + random() % 3 - 1;
    const bool negative = random() % 2;
    if (random() % 4 == 0) {
      value = edges[random() % edges.size()];
    } else if constexpr (std::is_floating_point_v<T>) {
      value = static_cast<T>(magnitude) / (negative ? -1 : 1) / (random() % 2 ? 1 : 64);
    } else {
      value = static_cast<T>(negative ? -magnitude : magnitude);
    }
  }
  return values;
}

/// Zeros of different sign differ, and all NaNs are alike.
template <typename T>
bool isSame(T x, T y) {
  if constexpr (std::is_floating_point_v<T>) {
    return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
  }
  return x == y;
}

/// An OpenCL C expression in `x`, `y` and `z`, in which `#` stands for the vector width, and what it should give.
template <typename Result, typename T>
struct Case {
  std::string expression;
  std::function<Result(T, T, T)> reference;
};

/// A kernel that stores the scalar results of each expression, followed by its results at some vector width.
std::string elementwiseKernel(const std::string& result, const std::string& argument,
                              const std::vector<std::string>& expressions);

class ElementwiseTest : public ClTest {
 protected:
  template <typename Result, typename T>
  void expectAll(const std::vector<Case<Result, T>>& cases) {
    std::vector<std::string> expressions;
    expressions.reserve(cases.size());
    for (const auto& one : cases) expressions.push_back(one.expression);
    const std::vector<T> x = samples<T>(1);
    const std::vector<T> y = samples<T>(2);
    const std::vector<T> z = samples<T>(3);
    const auto out = zeros<Result>(2 * cases.size() * kSampleCount);
    run(buildKernel(elementwiseKernel(typeName<Result>(), typeName<T>(), expressions)), {.global = {kSampleCount}}, out,
        buffer(x), buffer(y), buffer(z));

    const std::vector<Result> results = read(out);
    for (size_t index = 0; index < results.size(); ++index) {
      const size_t row = index / kSampleCount;
      const size_t i = index % kSampleCount;
      const Result expected = cases[row / 2].reference(x[i], y[i], z[i]);
      ASSERT_TRUE(isSame(results[index], expected))
          << expressions[row / 2] << " on " << typeName<T>() << (row % 2 ? " vectors" : " scalars") << " of " << +x[i]
          << ", " << +y[i] << ", " << +z[i] << " gave " << +results[index] << ", not " << +expected;
    }
  }
};

}  // namespace lockstep::test
