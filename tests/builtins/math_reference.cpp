#include "math_reference.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <limits>
#include <numbers>
#include <random>

namespace lockstep::test {
namespace {

using Wide = long double;
using Arguments = const MathArguments&;

constexpr Wide kPi = std::numbers::pi_v<Wide>;
constexpr Wide kInfinity = std::numeric_limits<Wide>::infinity();
constexpr Wide kNan = std::numeric_limits<Wide>::quiet_NaN();

Wide sinPi(Wide x) {
  const Wide halfTurns = remainderl(x, 2);
  const Wide folded = std::min(fabsl(halfTurns), 1 - fabsl(halfTurns));
  return copysignl(sinl(kPi * folded), folded == 0 ? x : halfTurns);
}

Wide cosPi(Wide x) {
  return sinl(kPi * (0.5L - fabsl(remainderl(x, 2))));
}

Wide powR(Arguments a) {
  const bool undefined = a.x < 0 || std::isnan(a.x) || std::isnan(a.y) || (a.x == 1 && std::isinf(a.y)) ||
                         (a.y == 0 && (a.x == 0 || std::isinf(a.x)));
  return undefined ? kNan : powl(fabsl(a.x), a.y);
}

Wide rootN(Arguments a) {
  const bool odd = a.n % 2 != 0;
  if (a.n == 0 || (a.x < 0 && !odd)) return kNan;
  return copysignl(powl(fabsl(a.x), 1.0L / a.n), odd ? a.x : 1);
}

Wide smallerMagnitude(Wide x, Wide y) {
  if (fabsl(x) < fabsl(y)) return x;
  return fabsl(y) < fabsl(x) ? y : fminl(x, y);
}

Wide largerMagnitude(Wide x, Wide y) {
  if (fabsl(x) > fabsl(y)) return x;
  return fabsl(y) > fabsl(x) ? y : fmaxl(x, y);
}

Wide lowQuotientBits(Arguments a) {
  const Wide rest = remainderl(a.x, a.y);
  if (std::isnan(rest) || std::isinf(a.y)) return 0;
  return lroundl((fmodl(a.x, 128 * a.y) - rest) / a.y) % 128;
}

Wide gammaSign(Arguments a) {
  if (a.x > 0) return 1;
  if (a.x == truncl(a.x)) return 0;
  return sinPi(a.x) > 0 ? 1 : -1;
}

Wide integerLogarithm(Arguments a) {
  if (a.x == 0) return INT_MIN;
  return std::isfinite(a.x) ? ilogbl(a.x) : INT_MAX;
}

Wide binaryExponent(Arguments a) {
  return a.x != 0 && std::isfinite(a.x) ? ilogbl(a.x) + 1 : 0;
}

template <typename T>
Wide fraction(Arguments a) {
  if (a.x == 0 || std::isinf(a.x)) return copysignl(0, a.x);
  return std::min(static_cast<T>(a.x) - std::floor(static_cast<T>(a.x)), std::nextafter(T{1}, T{0}));
}

template <Wide (*Function)(Wide)>
MathFunction unary(const std::string& name, double ulpLimit) {
  return {name, name + "(x)", ulpLimit, [](Arguments a) { return Function(a.x); }};
}

template <Wide (*Function)(Wide, Wide)>
MathFunction binary(const std::string& name, double ulpLimit) {
  return {name, name + "(x, y)", ulpLimit, [](Arguments a) { return Function(a.x, a.y); }};
}

template <typename T>
std::vector<T> specialValues() {
  using Limits = std::numeric_limits<T>;
  const T ulp = Limits::epsilon();
  // The double that is nearest to a multiple of pi/2, and a float that is very near to one.
  const auto hardestAngle = static_cast<T>(sizeof(T) == 8 ? 0x1.6ac5b262ca1ffp+849 : 0x1.f37c8ap+95);
  std::vector<T> values = {Limits::quiet_NaN()};
  for (const T magnitude : {T{0},
                            Limits::denorm_min(),
                            Limits::min() * (1 - ulp),
                            Limits::min(),
                            ulp,
                            T{0.25},
                            T{0.5} - ulp / 4,
                            T{0.5},
                            1 - ulp / 2,
                            T{1},
                            1 + ulp,
                            T{1.5},
                            T{2},
                            T{2.5},
                            T{3},
                            T{10},
                            1 / ulp - T{0.5},
                            1 / ulp + 1,
                            hardestAngle,
                            Limits::max(),
                            Limits::infinity()}) {
    values.insert(values.end(), {magnitude, -magnitude});
  }
  return values;
}

template <typename T>
class RandomArguments {
 public:
  MathArguments next() {
    MathArguments a{rounded(any()), rounded(any()), rounded(any()), integer(-40, 40)};
    switch (integer(0, 7)) {
      case 0:  // powers whose logarithm is as large as it can be
        a.x = rounded(integer(0, 1) == 0 ? uniform(0.6, 1.6) : 1 + ldexpl(uniform(-1, 1), -integer(0, kDigits)));
        a.y = rounded(uniform(kLowest, kHighest) / log2l(a.x));
        a.n = static_cast<int>(fminl(fmaxl(a.y, INT_MIN), INT_MAX));
        break;
      case 1:  // sums that cancel
        a.z = rounded(-a.x * a.y * (1 + integer(-2, 2) * Wide{std::numeric_limits<T>::epsilon()}));
        break;
      case 2:  // products and sums among the subnormals
        a.y = rounded(ldexpl(uniform(1, 2), kLowest + integer(0, kDigits)) / a.x);
        a.z = rounded(ldexpl(uniform(-1, 1), kLowest + integer(0, kDigits)));
        a.n = integer(2 * kLowest, 2 * kHighest);
        break;
      default: break;
    }
    return a;
  }

 private:
  static constexpr int kDigits = std::numeric_limits<T>::digits;
  static constexpr int kLowest = std::numeric_limits<T>::min_exponent - kDigits;
  static constexpr int kHighest = std::numeric_limits<T>::max_exponent;

  static Wide rounded(Wide x) { return static_cast<T>(x); }
  int integer(int low, int high) { return std::uniform_int_distribution(low, high)(engine_); }
  Wide uniform(Wide low, Wide high) { return std::uniform_real_distribution(low, high)(engine_); }

  Wide any() {
    switch (integer(0, 6)) {
      case 0: return ldexpl(uniform(-1, 1), integer(kLowest, kHighest));
      case 1: return ldexpl(uniform(-1, 1), integer(-kDigits, kDigits));
      case 2: return uniform(-1, 1);
      case 3: return uniform(-1, 1) * (1 << integer(1, 10));
      case 4: return uniform(-4, 4);
      case 5: return rintl(ldexpl(uniform(-1, 1), integer(1, kDigits))) * kPi / 2;
      default: return integer(-400, 400) / 4.0L;
    }
  }

  std::mt19937_64 engine_{kDigits};
};

}  // namespace

template <typename T>
std::vector<MathFunction> mathFunctions() {
  return {
      unary<acosl>("acos", 4),
      unary<acoshl>("acosh", 4),
      {"acospi", "acospi(x)", 5, [](Arguments a) { return acosl(a.x) / kPi; }},
      unary<asinl>("asin", 4),
      unary<asinhl>("asinh", 4),
      {"asinpi", "asinpi(x)", 5, [](Arguments a) { return asinl(a.x) / kPi; }},
      unary<atanl>("atan", 5),
      binary<atan2l>("atan2", 6),
      {"atan2pi", "atan2pi(x, y)", 6, [](Arguments a) { return atan2l(a.x, a.y) / kPi; }},
      unary<atanhl>("atanh", 5),
      {"atanpi", "atanpi(x)", 5, [](Arguments a) { return atanl(a.x) / kPi; }},
      unary<cbrtl>("cbrt", 2),
      unary<ceill>("ceil", 0),
      binary<copysignl>("copysign", 0),
      unary<cosl>("cos", 4),
      unary<coshl>("cosh", 4),
      unary<cosPi>("cospi", 4),
      unary<erfl>("erf", 16),
      unary<erfcl>("erfc", 16),
      unary<expl>("exp", 3),
      unary<exp10l>("exp10", 3),
      unary<exp2l>("exp2", 3),
      unary<expm1l>("expm1", 3),
      unary<fabsl>("fabs", 0),
      {"fdim", "fdim(x, y)", 0, [](Arguments a) -> Wide { return std::fdim(T(a.x), T(a.y)); }},
      unary<floorl>("floor", 0),
      {"fma", "fma(x, y, z)", 0, [](Arguments a) -> Wide { return std::fma(T(a.x), T(a.y), T(a.z)); }},
      // Adding zero hides the choice between +0 and -0, which the standard leaves open.
      {"fmax", "fmax(x, y) + 0", 0, [](Arguments a) { return fmaxl(a.x, a.y) + 0; }},
      {"fmin", "fmin(x, y) + 0", 0, [](Arguments a) { return fminl(a.x, a.y) + 0; }},
      {"maxmag", "maxmag(x, y) + 0", 0, [](Arguments a) { return largerMagnitude(a.x, a.y) + 0; }},
      {"minmag", "minmag(x, y) + 0", 0, [](Arguments a) { return smallerMagnitude(a.x, a.y) + 0; }},
      binary<fmodl>("fmod", 0),
      {"fract", "fract(x, &r)", 0, fraction<T>},
      {"fract_whole", "(fract(x, &r), r)", 0, [](Arguments a) { return floorl(a.x); }},
      {"frexp", "frexp(x, &i)", 0, [](Arguments a) { return a.x * exp2l(-binaryExponent(a)); }},
      {"frexp_exponent", "(frexp(x, &i), i)", 0, binaryExponent},
      binary<hypotl>("hypot", 4),
      {"ilogb", "ilogb(x)", 0, integerLogarithm},
      {"ldexp", "ldexp(x, n)", 0, [](Arguments a) { return ldexpl(a.x, a.n); }},
      // The standard sets no limit. Only the positive axis has a relative one here, as the negative has many zeros.
      {"lgamma", "lgamma(fabs(x))", 16, [](Arguments a) { return lgammal(fabsl(a.x)); }},
      {"lgamma_negative", "fabs(lgamma(-fabs(x))) + 8", 16,
       [](Arguments a) { return fabsl(lgammal(-fabsl(a.x))) + 8; }},
      {"lgamma_r_sign", "(lgamma_r(x, &i), x == x ? i : -1)", 0, gammaSign},
      unary<logl>("log", 3),
      unary<log10l>("log10", 3),
      unary<log1pl>("log1p", 2),
      unary<log2l>("log2", 3),
      unary<logbl>("logb", 0),
      {"modf", "modf(x, &r)", 0, [](Arguments a) { return copysignl(std::isinf(a.x) ? 0 : a.x - truncl(a.x), a.x); }},
      {"modf_whole", "(modf(x, &r), r)", 0, [](Arguments a) { return truncl(a.x); }},
      {"nan", sizeof(T) == 4 ? "nan((uint)n)" : "nan((ulong)n)", 0, [](Arguments) { return kNan; }},
      {"nextafter", "nextafter(x, y)", 0, [](Arguments a) -> Wide { return std::nextafter(T(a.x), T(a.y)); }},
      binary<powl>("pow", 16),
      {"pown", "pown(x, n)", 16, [](Arguments a) { return powl(a.x, a.n); }},
      {"powr", "powr(x, y)", 16, powR},
      binary<remainderl>("remainder", 0),
      {"remquo_quotient", "(remquo(x, y, &i), i)", 0, lowQuotientBits},
      unary<rintl>("rint", 0),
      {"rootn", "rootn(x, n)", 16, rootN},
      unary<roundl>("round", 0),
      {"rsqrt", "rsqrt(x)", 2, [](Arguments a) { return 1 / sqrtl(a.x); }},
      unary<sinl>("sin", 4),
      {"sincos", "sincos(x, &r)", 4, [](Arguments a) { return sinl(a.x); }},
      {"sincos_cosine", "(sincos(x, &r), r)", 4, [](Arguments a) { return cosl(a.x); }},
      unary<sinhl>("sinh", 4),
      unary<sinPi>("sinpi", 4),
      {"sqrt", "sqrt(x)", 0, [](Arguments a) -> Wide { return std::sqrt(T(a.x)); }},
      unary<tanl>("tan", 5),
      unary<tanhl>("tanh", 5),
      {"tanpi", "tanpi(x)", 6, [](Arguments a) { return sinPi(a.x) / cosPi(a.x); }},
      unary<tgammal>("tgamma", 16),
      unary<truncl>("trunc", 0),
  };
}

template <typename T>
std::vector<MathArguments> mathArguments(size_t randomCount) {
  const std::vector<T> specials = specialValues<T>();
  const std::vector<int> integers = {0, 1, -1, 2, -2, 3, -3, 150, -1100, INT_MAX, INT_MIN};
  std::vector<MathArguments> all;
  for (const T x : specials) {
    for (const T y : specials) {
      all.push_back(
          {x, y, specials[all.size() * all.size() / 7 % specials.size()], integers[all.size() % integers.size()]});
    }
  }
  RandomArguments<T> random;
  for (size_t i = 0; i < randomCount; ++i) all.push_back(random.next());
  return all;
}

template <typename T>
double ulpError(T result, long double expected) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(result) || std::isnan(expected)) return std::isnan(result) == std::isnan(expected) ? 0 : kInfinity;
  if (expected == 0 && (result != 0 || std::signbit(result) != std::signbit(expected))) return kInfinity;
  if (result == static_cast<T>(expected)) return 0;
  if (std::isinf(expected)) return kInfinity;
  const Wide finite = std::isinf(result) ? copysignl(ldexpl(1, Limits::max_exponent), result) : result;
  const int lastPlace = std::max(ilogbl(expected) + 1, Limits::min_exponent) - Limits::digits;
  return static_cast<double>(ldexpl(fabsl(finite - expected), -lastPlace));
}

template std::vector<MathFunction> mathFunctions<float>();
template std::vector<MathFunction> mathFunctions<double>();
template std::vector<MathArguments> mathArguments<float>(size_t);
template std::vector<MathArguments> mathArguments<double>(size_t);
template double ulpError(float, long double);
template double ulpError(double, long double);

}  // namespace lockstep::test
