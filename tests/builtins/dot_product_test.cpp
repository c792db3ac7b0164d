#include <algorithm>

#include "builtins/elementwise.hpp"

namespace lockstep::test {
namespace {

/// An s or a u for each operand.
class DotProduct : public ClTest, public testing::WithParamInterface<std::string> {
 protected:
  static bool isUnsigned() { return GetParam() == "uu"; }

  static int64_t dot(uint32_t a, uint32_t b) {
    const auto byte = [](uint32_t word, int index, char sign) -> int64_t {
      const auto bits = static_cast<uint8_t>(word >> 8 * index);
      return sign == 's' ? static_cast<int8_t>(bits) : bits;
    };
    int64_t sum = 0;
    for (int index = 0; index < 4; ++index) sum += byte(a, index, GetParam()[0]) * byte(b, index, GetParam()[1]);
    return sum;
  }

  static uint32_t saturatedSum(int64_t product, uint32_t sum) {
    if (isUnsigned()) return std::min<int64_t>(product + sum, UINT32_MAX);
    return std::clamp<int64_t>(product + static_cast<int32_t>(sum), INT32_MIN, INT32_MAX);
  }

  static std::string macros() {
    const auto vector = [](char sign) { return std::string(sign == 's' ? "as_char4" : "as_uchar4"); };
    const std::string result = isUnsigned() ? "uint" : "int";
    const std::string packed = "4x8packed_" + GetParam() + "_" + result;
    return "-DR=" + result + " -DA=" + vector(GetParam()[0]) + " -DB=" + vector(GetParam()[1]) + " -DPACKED=dot_" +
           packed + " -DSATURATED=dot_acc_sat_" + packed;
  }
};

TEST_P(DotProduct, MatchesTheHostInEveryForm) {
  constexpr size_t kForms = 6;
  const Kernel kernel = buildKernel(R"(
    kernel void test(global uint* out, global const uint* as, global const uint* bs, global const R* sums) {
      const size_t i = get_global_id(0);
      const uint a = as[i], b = bs[i];
      out += 6 * i;
      out[0] = dot(A(a), B(b));
      out[1] = dot_acc_sat(A(a), B(b), sums[i]);
      out[2] = SATURATED(b, a, sums[i]);
      out[3] = (uint)sums[i] + PACKED(a, bs[0]);
      out[4] = (uint)sums[i] + PACKED(as[0], b);
      out[5] = PACKED(as[1], bs[1]);
    })",
                                    macros());
  std::vector<uint32_t> a = samples<uint32_t>(1);
  std::vector<uint32_t> b = samples<uint32_t>(2);
  const std::vector<uint32_t> sums = samples<uint32_t>(3);
  // The products with which an instruction for byte pairs would saturate.
  std::ranges::copy(std::array{0x80FF7F01U, 0xFFFFFFFFU, 0x80808080U, 0x7F7F7F7FU}, a.begin());
  std::ranges::copy(std::array{0xFF807F80U, 0x80808080U, 0x80808080U, 0xFFFFFFFFU}, b.begin());
  const auto out = zeros<uint32_t>(kForms * kSampleCount);
  run(kernel, {.global = {kSampleCount}}, out, buffer(a), buffer(b), buffer(sums));

  std::vector<uint32_t> expected;
  for (size_t i = 0; i < kSampleCount; ++i) {
    const std::array<int64_t, kForms> forms{dot(a[i], b[i]),
                                            saturatedSum(dot(a[i], b[i]), sums[i]),
                                            saturatedSum(dot(b[i], a[i]), sums[i]),
                                            sums[i] + dot(a[i], b[0]),
                                            sums[i] + dot(a[0], b[i]),
                                            dot(a[1], b[1])};
    expected.insert(expected.end(), forms.begin(), forms.end());
  }
  EXPECT_EQ(read(out), expected);
}

INSTANTIATE_TEST_SUITE_P(Signs, DotProduct, testing::Values("uu", "ss", "us", "su"));

}  // namespace
}  // namespace lockstep::test
