// The common, geometric and relational functions, and those that move components.
#include <numbers>

#include "builtins/elementwise.hpp"
#include "builtins/values.hpp"

namespace lockstep::test {
namespace {

constexpr double kFloatError = 4e-7;
constexpr double kDoubleError = 1e-15;

template <typename T>
class FloatFunctions : public ElementwiseTest {};

using Floats = testing::Types<float, double>;
TYPED_TEST_SUITE(FloatFunctions, Floats);

TYPED_TEST(FloatFunctions, Relations) {
  using T = TypeParam;
  const auto truth = [](const std::string& call) { return "convert_int#(" + call + ") & 1"; };
  this->template expectAll<int, T>({
      {truth("isequal(x, y)"), [](T x, T y, T) { return x == y; }},
      {truth("isnotequal(x, y)"), [](T x, T y, T) { return x != y; }},
      {truth("isgreater(x, y)"), [](T x, T y, T) { return x > y; }},
      {truth("isgreaterequal(x, y)"), [](T x, T y, T) { return x >= y; }},
      {truth("isless(x, y)"), [](T x, T y, T) { return x < y; }},
      {truth("islessequal(x, y)"), [](T x, T y, T) { return x <= y; }},
      {truth("islessgreater(x, y)"), [](T x, T y, T) { return std::islessgreater(x, y); }},
      {truth("isordered(x, y)"), [](T x, T y, T) { return !std::isunordered(x, y); }},
      {truth("isunordered(x, y)"), [](T x, T y, T) { return std::isunordered(x, y); }},
      {truth("isnan(x)"), [](T x, T, T) { return std::isnan(x); }},
      {truth("isinf(x)"), [](T x, T, T) { return std::isinf(x); }},
      {truth("isfinite(x)"), [](T x, T, T) { return std::isfinite(x); }},
      {truth("isnormal(x)"), [](T x, T, T) { return std::isnormal(x); }},
      {truth("signbit(x)"), [](T x, T, T) { return std::signbit(x); }},
  });
}

TYPED_TEST(FloatFunctions, ExactCommonFunctions) {
  using T = TypeParam;
  this->template expectAll<T, T>({
      {"step(x, y)", [](T x, T y, T) -> T { return y < x ? 0 : 1; }},
      {"sign(x)", [](T x, T, T) -> T { return std::isnan(x) ? 0 : std::copysign(x != 0, x); }},
      {"clamp(x, (T)-3, (T)100)", [](T x, T, T) { return std::fmin(std::fmax(x, T{-3}), T{100}); }},
      {std::string("select(x, y, convert_") + (sizeof(T) == 4 ? "int" : "long") + "#(z < x))",
       [](T x, T y, T z) { return z < x ? y : x; }},
  });
}

using Values = ValuesTest;

TEST_F(Values, CommonFunctions) {
  expectValues({
      {"degrees(one)", 180 / std::numbers::pi, kFloatError},
      {"radians((double2)(0, 90 * one)).y", std::numbers::pi / 2, kDoubleError},
      {"mix((float3)(2), (float3)(0, 0, 10), one / 4).z", 4},
      {"smoothstep(one, 5.0f, (float2)(0, 2)).y", 0.15625},
      {"smoothstep(one, 5.0f, 7.0f)", 1},
      {"max((float4)(-1, 2, 0, 0), one).x + min(one, -2.0f)", -1},
  });
}

TEST_F(Values, Geometry) {
  expectValues({
      {"dot((float4)(1, 2, 3, 4) * one, (float4)(5, 6, 7, 8))", 70},
      {"dot(cross((double3)(1, 2, 3) * one, (double3)(4, 5, 7)), (double3)(1, 10, 100))", -251},
      {"cross((float4)one, (float4)(4, 5, 7, 9)).w", 0},
      {"distance((float3)(3, 4, 7) * one, (float3)one)", 7, kFloatError},
      {"normalize((float2)(3, -4) * one).y", -0.8, kFloatError},
      {"normalize(-3 * one)", -1},
      {"fast_distance((float2)(4, 5), (float2)one)", 5, 1e-3},
      {"fast_normalize((float2)(3, 4) * one).x", 0.6, 1e-3},
      {"fast_normalize((float2)(0) * one).x", 0},
  });
}

TEST_F(Values, GeometryNeitherOverflowsNorUnderflows) {
  expectValues({
      {"length((float2)(3, 4) * one * 0x1p125f)", 5 * 0x1p125, kFloatError},
      {"length((float2)(3, 4) * one * 0x1p-149f)", 5 * 0x1p-149, kFloatError},
      {"length((double3)(2, 3, 6) * one * 0x1p1020)", 7 * 0x1p1020, kDoubleError},
      {"length((double3)(2, 3, 6) * one * 0x1p-1074)", 7 * 0x1p-1074},
      {"normalize((float2)(3, 4) * one * 0x1p125f).x", 0.6, kFloatError},
      {"normalize((double2)(3, 4) * one * 0x1p-1074).x", 0.6, kDoubleError},
      {"normalize((double2)(0x1p520, 0x1.23456789abcdep-500) * one).y", 0x1.23456789abcdep-1020, kDoubleError},
      {"normalize((float3)(-0.0f) * one).z", -0.0},
      {"normalize((float3)(INFINITY, -INFINITY, one)).y", -std::numbers::sqrt2 / 2, kFloatError},
      {"normalize((float3)(INFINITY, 0, -one)).z", -0.0},
      {"normalize((float3)(INFINITY, NAN, one)).x", NAN},
  });
}

TEST_F(Values, TruthIsOneInScalarsAndTheTopBitInVectors) {
  expectValues({
      {"isless(0.0f, one)", 1},
      {"isless((double2)0, (double2)one).x", -1},
      {"select(3, 4, (int)one)", 4},
      {"select((int2)3, (int2)4, (uint2)one).x", 3},
      {"select((float2)3, (float2)4, (uint2)one << 31).x", 4},
      {"any((char3)(1, 1, -one)) + 2 * any((long2)one)", 1},
      {"all((short3)(-one)) + 2 * all((int4)(-1, -1, -1, one))", 1},
      {"bitselect(one, -2.0f, -0.0f)", -1},
  });
}

TEST_F(Values, ShufflesUseOnlyTheLowBitsOfTheMask) {
  expectValues({{"shuffle(low, mask).x", 13},
                {"shuffle(low, mask).y", 11},
                {"shuffle2(low, high, mask).x", 23},
                {"shuffle2(low, high, mask).y", 11}},
               "float4 low = (float4)(10, 11, 12, 13), high = low + 10; uint2 mask = (uint2)(7, 8 + one);");
}

TEST_F(Values, VectorAccessesNeedOnlyTheAlignmentOfAComponent) {
  expectValues({{"vload4(1, data + 1).x", 5}, {"data[3] + 10 * data[6] + 100 * data[7]", 3 + 90 + 700}},
               "local short data[12]; for (int i = 0; i < 12; ++i) data[i] = i;"
               "vstore3((short3)(4, 5, 9), one, data + 1);");
}

TEST_F(Values, GenericPointersKnowTheirAddressSpace) {
  expectValues({{"KINDS(pointers[(int)one - 1])", 1},
                {"KINDS(pointers[(int)one])", 2},
                {"KINDS(pointers[(int)one + 1])", 4},
                {"get_fence(pointers[(int)one]) == CLK_LOCAL_MEM_FENCE", 1},
                {"*to_global(pointers[(int)one - 1])", 1}},
               "#define KINDS(p) (to_global(p) != 0) + 2 * (to_local(p) != 0) + 4 * (to_private(p) != 0)\n"
               "local float shared; float own; float* pointers[] = {ones, &shared, &own};");
}

}  // namespace
}  // namespace lockstep::test
