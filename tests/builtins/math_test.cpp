#include <algorithm>
#include <cmath>
#include <ios>
#include <string>
#include <vector>

#include "elementwise.hpp"
#include "math_reference.hpp"
#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

using Arguments = const MathArguments&;

template <typename T>
class MathTest : public ClTest {
 protected:
  static std::string prologue() { return "#define REAL " + typeName<T>() + "\n"; }

  /// The results of each expression over all the arguments. One kernel computes them all, to save compile time.
  std::vector<std::vector<T>> evaluate(const std::vector<std::string>& expressions,
                                       const std::vector<MathArguments>& arguments) const {
    std::string source = prologue() + R"(
      kernel void test(global const REAL* reals, global const int* integers, global REAL* out) {
        const size_t id = get_global_id(0), count = get_global_size(0);
        const REAL x = reals[3 * id], y = reals[3 * id + 1], z = reals[3 * id + 2];
        const int n = integers[id];
        REAL r;
        int i;)";
    for (const std::string& expression : expressions) source += "out[id] = " + expression + "; out += count;\n";
    std::vector<T> reals;
    std::vector<int> integers;
    for (Arguments a : arguments) {
      reals.insert(reals.end(), {static_cast<T>(a.x), static_cast<T>(a.y), static_cast<T>(a.z)});
      integers.push_back(a.n);
    }
    const auto out = zeros<T>(arguments.size() * expressions.size());
    run(buildKernel(source + "}"), {.global = {arguments.size()}}, buffer(reals), buffer(integers), out);
    const std::vector<T> all = read(out);
    std::vector<std::vector<T>> results;
    for (auto row = all.begin(); row != all.end(); row += std::ssize(arguments)) {
      results.emplace_back(row, row + std::ssize(arguments));
    }
    return results;
  }

  void expectWithinLimits(const std::vector<MathFunction>& functions,
                          const std::vector<MathArguments>& arguments) const {
    std::vector<std::string> expressions(functions.size());
    std::ranges::transform(functions, expressions.begin(), &MathFunction::expression);
    const auto results = evaluate(expressions, arguments);
    for (size_t row = 0; row < functions.size(); ++row) {
      for (size_t i = 0; i < arguments.size(); ++i) {
        Arguments a = arguments[i];
        const long double expected = functions[row].reference(a);
        const double error = ulpError(results[row][i], expected);
        if (error <= functions[row].ulpLimit) continue;
        ADD_FAILURE() << functions[row].name << " is off by " << error << " ulp: " << std::hexfloat << results[row][i]
                      << " for " << expected << " at x=" << a.x << " y=" << a.y << " z=" << a.z << " n=" << a.n;
        break;
      }
    }
  }
};

using Reals = testing::Types<float, double>;
TYPED_TEST_SUITE(MathTest, Reals);

TYPED_TEST(MathTest, MeetsTheUlpLimits) {
  std::vector<MathFunction> functions = mathFunctions<TypeParam>();
  // A GPU takes the freedom that the standard gives it.
  if (testsGpu() && sizeof(TypeParam) == 4) std::ranges::find(functions, "sqrt", &MathFunction::name)->ulpLimit = 3;
  this->expectWithinLimits(functions, mathArguments<TypeParam>(10000));
}

// The standard allows errors in these, but programs compare or truncate them.
TYPED_TEST(MathTest, FamiliarValuesAreExact) {
  const auto results =
      this->evaluate({"cos(x - 3)", "sin(x * (REAL)(M_PI / 6))", "pow(x, x)", "pown(y, n)", "cbrt(x * x * x)",
                      "log10(y * y * y)", "log2(x + 5)", "exp(x - 3)", "exp2(x)", "tgamma(y)", "tanh(y * y)", "erf(y)"},
                     {{.x = 3, .y = 10, .n = 4}});
  const std::vector<std::vector<TypeParam>> expected = {{1}, {1}, {27}, {10000},  {3}, {3},
                                                        {3}, {1}, {8},  {362880}, {1}, {1}};
  EXPECT_EQ(results, expected);
}

TYPED_TEST(MathTest, SineAndCosineStayWithinOne) {
  std::vector<MathArguments> nearPeaks(4096);
  for (size_t i = 0; i < nearPeaks.size(); ++i) {
    nearPeaks[i].x = std::ldexp(static_cast<long double>(i), sizeof(TypeParam) == 4 ? -22 : -37);
  }
  for (const auto& row : this->evaluate({"cos(x)", "sin(x + (REAL)M_PI_2)", "cospi(x)"}, nearPeaks)) {
    EXPECT_EQ(std::ranges::max(row), 1);
  }
}

TYPED_TEST(MathTest, VectorsWriteSecondResultsToEveryAddressSpace) {
  const auto out = this->template zeros<TypeParam>(20);
  const std::string source = this->prologue() + R"(
    #define JOIN(a, b) a##b
    #define VECTOR(type) JOIN(type, 4)
    typedef VECTOR(REAL) Vector;
    kernel void test(global Vector* out) {
      const Vector x = (Vector)(1.25f, -2.5f, 8, 0.75f);
      local Vector inLocal;
      int4 exponents, quotients;
      generic int4* anywhere = &quotients;
      out[0] = modf(x, &out[1]);
      fract(x, &inLocal);
      out[2] = inLocal;
      frexp(x, &exponents);
      remquo(x, (Vector)0.25f, anywhere);
      out[3] = ldexp((Vector)1, exponents);
      out[4] = (Vector)(quotients.x, quotients.y, quotients.z, quotients.w);
    })";
  this->run(this->buildKernel(source, "-cl-std=CL3.0"), {.global = {1}}, out);
  const std::vector<TypeParam> expected = {0.25, -0.5, 0, 0.75, 1, -2, 8, 0, 1, -3, 8, 0, 2, 4, 16, 1, 5, -10, 32, 3};
  EXPECT_EQ(this->read(out), expected);
}

using ReducedMathTest = MathTest<float>;

TEST_F(ReducedMathTest, NativeAndHalfFormsKeepThirteenBits) {
  std::vector<MathFunction> base = {{"recip", "recip(x)", 0, [](Arguments a) { return 1 / a.x; }},
                                    {"divide", "divide(x, y)", 0, [](Arguments a) { return a.x / a.y; }}};
  const std::string names = " cos exp exp2 exp10 log log2 log10 powr rsqrt sin sqrt tan ";
  std::ranges::copy_if(mathFunctions<float>(), std::back_inserter(base), [&](const MathFunction& function) {
    return names.find(" " + function.name + " ") != std::string::npos;
  });
  std::vector<MathFunction> reduced;
  for (const MathFunction& function : base) {
    for (const std::string prefix : {"native_", "half_"}) {
      // A GPU's own sine and cosine bound their absolute error.
      const bool isCircular = function.name == "sin" || function.name == "cos" || function.name == "tan";
      if (testsGpu() && prefix == "native_" && isCircular) continue;
      reduced.push_back({prefix + function.name, prefix + function.expression, 2048, function.reference});
    }
  }
  std::vector<MathArguments> arguments;
  for (int i = 1; i <= 3000; ++i) arguments.push_back({static_cast<float>(i) / 100, static_cast<float>(i % 13) - 6.5F});
  expectWithinLimits(reduced, arguments);
}

}  // namespace
}  // namespace lockstep::test
