#include <algorithm>

#include "builtins/elementwise.hpp"

namespace lockstep::test {
namespace {

using Wide = __int128;

template <typename T>
T saturated(Wide value) {
  return static_cast<T>(std::clamp<Wide>(value, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

template <typename T>
class IntegerFunctions : public ElementwiseTest {};

using Integers = testing::Types<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t>;
TYPED_TEST_SUITE(IntegerFunctions, Integers);

TYPED_TEST(IntegerFunctions, Arithmetic) {
  using T = TypeParam;
  using Product = std::conditional_t<std::is_signed_v<T>, Wide, unsigned __int128>;
  constexpr int kBits = 8 * sizeof(T);
  const std::string asT = "as_" + typeName<T>() + "#";
  this->template expectAll<T, T>({
      {"add_sat(x, y)", [](T x, T y, T) { return saturated<T>(Wide{x} + y); }},
      {"sub_sat(x, y)", [](T x, T y, T) { return saturated<T>(Wide{x} - y); }},
      {"hadd(x, y)", [](T x, T y, T) -> T { return (Wide{x} + y) >> 1; }},
      {"rhadd(x, y)", [](T x, T y, T) -> T { return (Wide{x} + y + 1) >> 1; }},
      {asT + "(abs(x))", [](T x, T, T) -> T { return std::max(Wide{x}, -Wide{x}); }},
      {asT + "(abs_diff(x, y))", [](T x, T y, T) -> T { return std::max(Wide{x} - y, Wide{y} - x); }},
      {"clamp(x, min(y, z), max(y, z))", [](T x, T y, T z) { return std::clamp(x, std::min(y, z), std::max(y, z)); }},
      {"clamp(x, (T)3, (T)100)", [](T x, T, T) { return std::clamp<T>(x, 3, 100); }},
      {"mad_hi(x, y, z)", [](T x, T y, T z) -> T { return (Product{x} * y >> kBits) + z; }},
      {"mad_sat(x, y, z)",
       [](T x, T y, T z) { return saturated<T>(std::min<Product>(Product{x} * y + z, Product{1} << 64)); }},
  });
}

TYPED_TEST(IntegerFunctions, Bits) {
  using T = TypeParam;
  using Bits = std::make_unsigned_t<T>;
  this->template expectAll<T, T>({
      {"clz(x)", [](T x, T, T) -> T { return std::countl_zero<Bits>(x); }},
      {"popcount(x)", [](T x, T, T) -> T { return std::popcount<Bits>(x); }},
      {"rotate(x, y)", [](T x, T y, T) -> T { return std::rotl<Bits>(x, y & 63); }},
      {"bitselect(x, y, z)", [](T x, T y, T z) -> T { return (x & ~z) | (y & z); }},
  });
}

TYPED_TEST(IntegerFunctions, BitFields) {
  using T = TypeParam;
  using Bits = std::make_unsigned_t<T>;
  constexpr int kBits = 8 * sizeof(T);
  const auto reversed = [](T x, T, T) -> T {
    Wide result = 0;
    for (int bit = 0; bit < kBits; ++bit) result = result << 1 | (x >> bit & 1);
    return result;
  };
  std::vector<Case<T, T>> cases{{"bit_reverse(x)", reversed}};
  const std::string asT = "as_" + typeName<T>() + "#";
  for (const auto [offset, count] : {std::pair{0, 0}, {kBits, 0}, {0, kBits}, {2, 3}, {kBits - 5, 5}}) {
    const std::string field = std::to_string(offset) + ", " + std::to_string(count) + "))";
    const Wide size = Wide{1} << count;
    const Wide mask = (size - 1) << offset;
    const auto extract = [=](T x) { return (static_cast<Bits>(x) & mask) >> offset; };
    cases.push_back({"(bitfield_insert(x, y, " + field,
                     [=](T x, T y, T) -> T { return (x & ~mask) | ((static_cast<Bits>(y) & (size - 1)) << offset); }});
    cases.push_back({asT + "(bitfield_extract_unsigned(x, " + field, [=](T x, T, T) -> T { return extract(x); }});
    cases.push_back({asT + "(bitfield_extract_signed(x, " + field,
                     [=](T x, T, T) -> T { return extract(x) - (2 * extract(x) >= size ? size : 0); }});
  }
  this->expectAll(cases);
}

using IntegerValues = ElementwiseTest;

TEST_F(IntegerValues, UpsampleKeepsTheSignOfTheHighHalf) {
  expectAll<int16_t, int8_t>(
      {{"upsample(x, as_uchar#(y))", [](int8_t x, int8_t y, int8_t) -> int16_t { return x * 256 + (y & 255); }}});
  expectAll<uint64_t, uint32_t>(
      {{"upsample(x, y)", [](uint32_t x, uint32_t y, uint32_t) { return uint64_t{x} << 32 | y; }}});
}

TEST_F(IntegerValues, ShortMultiplicationsAndTrailingZeros) {
  const auto out = zeros<int>(5);
  run(buildKernel(R"(kernel void test(global int* out, int x) {
        out[0] = mul24(x, 1000);
        out[1] = mad24((int2)(1, x), (int2)-3, (int2)5).y;
        out[2] = mad24(0xffffffu, (uint)-x, 1u);
        out[3] = ctz(x);
        out[4] = ctz((char)(x + 1024));
      })",
                  "-cl-std=CL3.0"),
      {.global = {1}}, out, -1024);
  EXPECT_EQ(read(out), (std::vector{-1024000, 3077, -1023, 10, 8}));
}

}  // namespace
}  // namespace lockstep::test
