// cl_khr_fp16 against references in double, in which the arithmetic of halves can be rounded again without harm.
#include <CL/cl_half.h>

#include <algorithm>
#include <cfloat>
#include <numeric>
#include <set>

#include "builtins/elementwise.hpp"
#include "builtins/math_reference.hpp"

namespace lockstep::test {
namespace {

using Halves = std::vector<cl_half>;

constexpr size_t kHalfCount = 1 << 16;
constexpr const char* kPragma = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n";

double valueOf(cl_half bits) {
  return cl_half_to_float(bits);
}

cl_half nearest(double value) {
  return cl_half_from_double(value, CL_HALF_RTE);
}

double rounded(double value) {
  return valueOf(nearest(value));
}

double halfUlpError(double result, double expected) {
  if (isSame(result, rounded(expected))) return 0;
  if (!std::isfinite(expected) || std::isnan(result) || expected == 0) return INFINITY;
  const int lastPlace = std::max(std::ilogb(expected), CL_HALF_MIN_EXP - 1) - (CL_HALF_MANT_DIG - 1);
  return std::ldexp(std::abs(std::clamp(result, -0x1p16, 0x1p16) - expected), -lastPlace);
}

Halves everyHalf() {
  Halves all(kHalfCount);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

/// Any bits, with many values at the edges of the type.
Halves randomHalves(unsigned seed) {
  constexpr auto kEdges = std::to_array<cl_half>({0, 1, 0x3ff, 0x400, 0x3800, 0x3c00, 0x3e00, 0x7bff, 0x7c00, 0x7e00});
  std::mt19937 random(seed);
  Halves halves(kHalfCount);
  for (cl_half& bits : halves) {
    bits = random() % 4 == 0 ? kEdges[random() % kEdges.size()] | (random() & 0x8000) : random();
  }
  return halves;
}

/// The parameter is a build option. SSE4.2 has no instructions for halves.
class Fp16 : public ClTest, public testing::WithParamInterface<std::string> {
 protected:
  struct Operation {
    std::string expression;
    std::function<double(double, double, double, int)> reference;
    double ulpLimit = 0;
  };

  template <typename... Arguments>
  void launch(const std::string& source, size_t count, const Arguments&... arguments) {
    run(buildKernel(kPragma + source, "-cl-std=CL3.0 " + GetParam()), {.global = {count}}, arguments...);
  }

  /// `x` takes every value. The expressions have the variables of a MathFunction.
  void expectOperations(const std::vector<Operation>& operations) {
    std::string source = R"(kernel void test(global half* out, global half* xs, global half* ys, global half* zs) {
        const size_t id = get_global_id(0);
        const half x = xs[id], y = ys[id], z = zs[id];
        const int n = as_ushort(z) % 81 - 40;
        half r;
        int i;)";
    for (const Operation& one : operations) source += "out[id] = " + one.expression + "; out += get_global_size(0);\n";
    const Halves xs = everyHalf();
    const Halves ys = randomHalves(1);
    const Halves zs = randomHalves(2);
    const auto out = zeros<cl_half>(kHalfCount * operations.size());
    launch(source + "}", kHalfCount, out, buffer(xs), buffer(ys), buffer(zs));
    const Halves results = read(out);
    for (size_t row = 0; row < operations.size(); ++row) {
      for (size_t i = 0; i < kHalfCount; ++i) {
        const double result = valueOf(results[(row * kHalfCount) + i]);
        const double expected =
            operations[row].reference(valueOf(xs[i]), valueOf(ys[i]), valueOf(zs[i]), (zs[i] % 81) - 40);
        if (halfUlpError(result, expected) <= operations[row].ulpLimit) continue;
        ADD_FAILURE() << operations[row].expression << " gave " << result << ", not " << expected << ", for the bits "
                      << std::hex << xs[i] << ", " << ys[i] << ", " << zs[i];
        break;
      }
    }
  }

  template <typename T>
  void expectRoundsOnce(const std::vector<T>& values) {
    const auto out = zeros<cl_half>(4 * values.size());
    launch("kernel void test(global half4* out, global " + typeName<T>() + R"(* in) {
          const size_t i = get_global_id(0);
          out[i] = (half4)((half)in[i], convert_half_rtz(in[i]), convert_half_rtp(in[i]), convert_half_rtn(in[i]));
        })",
           values.size(), out, buffer(values));
    const Halves results = read(out);
    for (size_t i = 0; i < results.size(); ++i) {
      const cl_half_rounding_mode mode = std::array{CL_HALF_RTE, CL_HALF_RTZ, CL_HALF_RTP, CL_HALF_RTN}[i % 4];
      ASSERT_TRUE(isSame(valueOf(results[i]), valueOf(cl_half_from_double(static_cast<double>(values[i / 4]), mode))))
          << typeName<T>() << ' ' << std::hexfloat << +values[i / 4] << " in mode " << i % 4;
    }
  }
};

INSTANTIATE_TEST_SUITE_P(Targets, Fp16,
                         testing::Values("", "-lockstep-codegen=tier=tuned", "-lockstep-codegen=cpu=x86-64-v2"));

#define OPERATION(expression, value)                                                                                \
  Operation {                                                                                                       \
    expression, [](double x, [[maybe_unused]] double y, [[maybe_unused]] double z, int) -> double { return value; } \
  }

TEST_P(Fp16, EachOperationRoundsOnce) {
  expectOperations({
      OPERATION("x + y", x + y),
      OPERATION("x - y", x - y),
      OPERATION("x * y", x * y),
      OPERATION("x / y", x / y),
      OPERATION("-x", -x),
      OPERATION("(r = x * y, r + z)", rounded(x * y) + z),
      OPERATION("(x + y) * z", rounded(x + y) * z),
      OPERATION("fma(x, y, z)", std::fma(x, y, z)),
      // Many of these products are ties, which the smallest half breaks.
      OPERATION("fma(x, 1.5h, copysign(0x1p-24h, y))", std::fma(x, 1.5, std::copysign(0x1p-24, y))),
      OPERATION("x < y ? z : x", x < y ? z : x),
      OPERATION("(x == y) + 2 * (x >= y) + 4 * (x != z)", (x == y) + (2 * (x >= y)) + (4 * (x != z))),
      OPERATION("isnan(x) + 2 * isinf(x) + 4 * isnormal(x) + 8 * signbit(x)",
                std::isnan(x) + (2 * std::isinf(x)) + (4 * (std::isfinite(x) && std::abs(x) >= 0x1p-14)) +
                    (8 * std::signbit(x))),
      OPERATION("__builtin_issubnormal(x)", x != 0 && std::abs(x) < 0x1p-14),
      OPERATION("convert_char_sat_rte(x)", std::isnan(x) ? 0 : std::clamp(std::rint(x), -128.0, 127.0) + 0.0),
      OPERATION("convert_ulong_sat_rtp(x)", x > 0 ? std::ceil(x) : 0),
      OPERATION("convert_int_sat_rtn(x) == INT_MIN", x == -INFINITY),
      OPERATION("fract(x, &r)",
                x == 0 || std::isinf(x) ? std::copysign(0, x) : std::min(x - std::floor(x), 1 - 0x1p-11)),
      OPERATION("nextafter(fabs(x), (half)INFINITY)",
                std::isfinite(x) ? valueOf(nearest(std::abs(x)) + 1) : std::abs(x)),
  });
}

TEST_P(Fp16, MathIsWithinOneUlp) {
  // These depend on the type, and are among the operations above.
  const std::set<std::string> elsewhere{"fract", "nextafter", "nan"};
  std::vector<Operation> operations{{"nan((ushort)n)", [](double, double, double, int) { return NAN; }}};
  for (const MathFunction& function : mathFunctions<double>()) {
    if (elsewhere.contains(function.name)) continue;
    const auto reference = [=](double x, double y, double z, int n) {
      const long double value = function.reference({x, y, z, n});
      return static_cast<double>(std::abs(value) < DBL_MIN && value != 0 ? std::copysign(DBL_MIN, value) : value);
    };
    operations.push_back({function.expression, reference, std::min(function.ulpLimit, 1.0)});
  }
  expectOperations(operations);
}

TEST_P(Fp16, GeometricFunctionsDoNotOverflowOnTheWay) {
  std::vector<Operation> operations{
      OPERATION("length((half2)(x, 300))", std::sqrt((x * x) + 90000)),
      OPERATION("distance((half3)(x, 0, 0), (half3)(1, 0, 500))", std::sqrt(((x - 1) * (x - 1)) + 250000)),
      OPERATION("normalize((half2)(x, 1000)).y", 1000 / std::sqrt((x * x) + 1e6)),
      OPERATION("dot((half2)(x, x), (half2)(1024, -1023))", (x * 1024) - (x * 1023)),
  };
  for (Operation& operation : operations) operation.ulpLimit = 1;
  expectOperations(operations);
}

TEST_P(Fp16, ConversionsToHalfRoundOnce) {
  std::vector<double> nearTies = samples<double>(1);
  for (cl_half below = 0; below < 0x7c00; ++below) {
    const double tie = (valueOf(below) + std::min(valueOf(below + 1), 0x1p16)) / 2;
    nearTies.insert(nearTies.end(), {tie, -std::nextafter(tie, 0), std::nextafter(tie, INFINITY)});
  }
  expectRoundsOnce(nearTies);
  expectRoundsOnce(samples<float>(1));
  expectRoundsOnce(samples<int64_t>(1));
  expectRoundsOnce(samples<uint64_t>(1));
  expectRoundsOnce(samples<uint16_t>(1));
}

TEST_P(Fp16, ArgumentsLoopsAndVectorsKeepTheirValues) {
  const auto out = zeros<cl_half>(size_t{4} * 100);
  launch(R"(kernel void test(global half4* out, half step, half2 start) {
        const int i = get_global_id(0);
        half4 sum = start.xyxy;
        for (int k = 0; k < i; ++k) sum += step;
        if (i % 3) out[i] = shuffle(sum, (ushort4)(i, 1, 0, 0));
      })",
         100, out, nearest(0.1), std::array{nearest(1), nearest(250)});
  const Halves results = read(out);
  std::array sums{1.0, 250.0};
  for (size_t i = 0; i < 100; ++i) {
    EXPECT_EQ(valueOf(results[4 * i]), i % 3 != 0 ? sums[i % 2] : 0) << i;
    for (double& sum : sums) sum = rounded(sum + rounded(0.1));
  }
}

TEST_P(Fp16, AtomicsLoseNothingAndLeaveTheirNeighbours) {
  const auto out = zeros<cl_half>(5);
  launch(R"(kernel void test(global atomic_half* out) {
        const half i = get_global_id(0);
        atomic_fetch_add(out, 1);
        atomic_fetch_sub(out + 1, 0.5h);
        atomic_fetch_max(out + 3, i);
        atomic_fetch_min(out + 4, -i);
      })",
         2000, out);
  EXPECT_EQ(read(out), (Halves{nearest(2000), nearest(-1000), 0, nearest(1999), nearest(-1999)}));
}

TEST_P(Fp16, WorkGroupsReduceAndScan) {
  const auto out = zeros<cl_half>(3);
  run(buildKernel(kPragma + std::string(R"(kernel void test(global half* out) {
        const half i = get_local_id(0);
        const half3 all = {work_group_reduce_add(i), work_group_scan_exclusive_max(i), work_group_broadcast(i, 7)};
        if (i == 39) vstore3(all, 0, out);
      })"),
                  "-cl-std=CL3.0 " + GetParam()),
      {.global = {40}, .local = {40}}, out);
  EXPECT_EQ(read(out), (Halves{nearest(780), nearest(38), nearest(7)}));
}

}  // namespace
}  // namespace lockstep::test
