#include <algorithm>
#include <array>
#include <cfenv>
#include <numeric>

#include "builtins/elementwise.hpp"

namespace lockstep::test {
namespace {

struct Mode {
  const char* suffix;
  int onHost;
};

constexpr std::array<Mode, 4> kModes{
    {{"_rte", FE_TONEAREST}, {"_rtz", FE_TOWARDZERO}, {"_rtp", FE_UPWARD}, {"_rtn", FE_DOWNWARD}}};

template <typename Operation>
auto roundingIn(int mode, Operation operation) {
  std::fesetround(mode);
  const auto result = operation();
  std::fesetround(FE_TONEAREST);
  return result;
}

/// A long double holds every 64-bit integer.
template <typename To, typename From>
To convertOnHost(From x, int mode) {
  if constexpr (std::is_floating_point_v<To>) {
    return roundingIn(mode, [x] { return static_cast<To>(x); });
  } else {
    const long double whole = roundingIn(mode, [x] { return std::nearbyint(static_cast<long double>(x)); });
    if (std::isnan(whole)) return 0;
    return static_cast<To>(
        std::clamp<long double>(whole, std::numeric_limits<To>::min(), std::numeric_limits<To>::max()));
  }
}

class Conversions : public ElementwiseTest {
 protected:
  /// Conversions to integers saturate, as the others leave values out of range undefined.
  template <typename From, typename To>
  void expectEveryRounding() {
    constexpr bool kToFloat = std::is_floating_point_v<To>;
    const std::string name = "convert_" + typeName<To>() + (kToFloat ? "#" : "#_sat");
    const auto reference = [](int mode) { return [mode](From x, From, From) { return convertOnHost<To>(x, mode); }; };
    std::vector<Case<To, From>> cases{{name + "(x)", reference(kToFloat ? FE_TONEAREST : FE_TOWARDZERO)}};
    for (const Mode& mode : kModes) cases.push_back({name + mode.suffix + "(x)", reference(mode.onHost)});
    expectAll(cases);
  }
};

TEST_F(Conversions, FloatToInteger) {
  expectEveryRounding<float, int8_t>();
  expectEveryRounding<float, uint8_t>();
  expectEveryRounding<float, int32_t>();
  expectEveryRounding<float, uint32_t>();
  expectEveryRounding<float, int64_t>();
  expectEveryRounding<double, uint16_t>();
  expectEveryRounding<double, int32_t>();
  expectEveryRounding<double, uint64_t>();
}

TEST_F(Conversions, ToFloat) {
  expectEveryRounding<int16_t, float>();
  expectEveryRounding<int32_t, float>();
  expectEveryRounding<uint32_t, float>();
  expectEveryRounding<uint64_t, float>();
  expectEveryRounding<double, float>();
  expectEveryRounding<int64_t, double>();
  expectEveryRounding<uint64_t, double>();
}

TEST_F(Conversions, BetweenIntegers) {
  expectEveryRounding<int8_t, uint64_t>();
  expectEveryRounding<int32_t, uint8_t>();
  expectEveryRounding<uint32_t, int32_t>();
  expectEveryRounding<int64_t, int16_t>();
  expectEveryRounding<uint64_t, int64_t>();
}

TEST_F(Conversions, WithoutSaturationIntegersWrap) {
  expectAll<int8_t, uint32_t>(
      {{"convert_char#_rtp(x)", [](uint32_t x, auto, auto) { return static_cast<int8_t>(x); }}});
}

constexpr size_t kHalfCount = 1 << 16;
constexpr uint16_t kHalfInfinity = 0x7c00;

/// Of a half without a sign. Infinity has the value that the next finite half would have.
double halfMagnitude(unsigned bits) {
  const int exponent = bits >> 10;
  return std::ldexp((bits & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
}

/// The parameter is a build option. SSE4.2 has no instructions for halves.
class Half : public ClTest, public testing::WithParamInterface<std::string> {};
INSTANTIATE_TEST_SUITE_P(Targets, Half, testing::Values("", "-lockstep-codegen=cpu=x86-64-v2"));

TEST_P(Half, EveryValueLoads) {
  std::vector<uint16_t> bits(kHalfCount);
  std::iota(bits.begin(), bits.end(), 0);
  const auto out = zeros<float>(kHalfCount);
  run(buildKernel(R"(kernel void test(global float4* out, constant half* in) {
        size_t i = get_global_id(0);
        out[i] = (float4)(vloada_half3(i, in), vload_half(4 * i + 3, in));
      })",
                  GetParam()),
      {.global = {kHalfCount / 4}}, out, buffer(bits));
  const std::vector<float> values = read(out);
  for (const uint16_t half : bits) {
    const unsigned magnitude = half & 0x7fff;
    const float special = magnitude == kHalfInfinity ? INFINITY : NAN;
    const float value = magnitude < kHalfInfinity ? static_cast<float>(halfMagnitude(magnitude)) : special;
    ASSERT_TRUE(isSame(values[half], half == magnitude ? value : -value)) << half;
  }
}

/// Stores values on, next to and halfway between neighbouring halves, in each rounding mode.
template <typename T>
void expectRoundedStores(const Session& session, const std::string& options) {
  std::vector<T> inputs;
  std::vector<uint16_t> expected;
  const auto add = [&](T value, uint16_t nearest, uint16_t below, uint16_t above) {
    inputs.insert(inputs.end(), {value, -value});
    expected.insert(expected.end(), {nearest, below, above, below});
    for (const uint16_t magnitude : {nearest, below, below, above}) expected.push_back(magnitude | 0x8000);
  };
  for (uint16_t below = 0; below < kHalfInfinity; ++below) {
    const uint16_t above = below + 1;
    const auto exact = static_cast<T>(halfMagnitude(below));
    const auto tie = static_cast<T>((exact + halfMagnitude(above)) / 2);
    add(exact, below, below, below);
    add(std::nextafter(exact, tie), below, below, above);
    add(tie, below % 2 ? above : below, below, above);
    add(std::nextafter(tie, 2 * tie), above, below, above);
  }
  add(std::numeric_limits<T>::max(), kHalfInfinity, kHalfInfinity - 1, kHalfInfinity);
  add(INFINITY, kHalfInfinity, kHalfInfinity, kHalfInfinity);
  add(NAN, 0x7e00, 0x7e00, 0x7e00);

  const auto out = session.zeros<uint16_t>(expected.size());
  session.run(session.buildKernel(R"(kernel void test(global half* out, global T* in) {
                size_t i = get_global_id(0);
                vstore_half(in[i], 4 * i, out);
                vstore_half_rtz(in[i], 4 * i + 1, out);
                vstore_half_rtp(in[i], 4 * i + 2, out);
                vstore_half_rtn(in[i], 4 * i + 3, out);
              })",
                                  options + " -DT=" + typeName<T>()),
              {.global = {inputs.size()}}, out, session.buffer(inputs));
  const std::vector<uint16_t> stored = session.read(out);
  // A NaN's payload and sign are the device's to choose.
  const auto canonical = [](uint16_t half) { return (half & 0x7fff) > kHalfInfinity ? 0x7e00 : half; };
  for (size_t i = 0; i < stored.size(); ++i) {
    ASSERT_EQ(canonical(stored[i]), canonical(expected[i])) << inputs[i / 4] << kModes[i % 4].suffix;
  }
}

TEST_P(Half, FloatsRoundInEveryMode) {
  expectRoundedStores<float>(*this, GetParam());
}

TEST_P(Half, DoublesRoundOnlyOnce) {
  expectRoundedStores<double>(*this, GetParam());
}

TEST_P(Half, ThreeComponentStoresLeaveTheirNeighbours) {
  const auto out = zeros<uint16_t>(12);
  run(buildKernel(R"(kernel void test(global half* out) {
        vstore_half3((float3)(1, 2, -2), 1, out);
        vstorea_half3_rtz((double3)(0.5, 65535, 1), 2, out);
      })",
                  GetParam()),
      {.global = {1}}, out);
  EXPECT_EQ(read(out), (std::vector<uint16_t>{0, 0, 0, 0x3c00, 0x4000, 0xc000, 0, 0, 0x3800, 0x7bff, 0x3c00, 0}));
}

}  // namespace
}  // namespace lockstep::test
