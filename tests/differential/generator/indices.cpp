#include "differential/generator/indices.hpp"

#include <algorithm>
#include <bit>

#include "differential/generator/expressions.hpp"

namespace lockstep::differential {

namespace {

/// Leaves room for many sums of such products in an int.
constexpr int64_t kLargestProduct = int64_t{1} << 22;

Index combine(const char* pattern, const Index& left, const Index& right, int64_t low, int64_t high) {
  return {fill(pattern, {left.text, right.text}), left.type, low, high, left.axes | right.axes};
}

Index difference(const Index& left, const Index& right) {
  return combine("($0 - $1)", left, right, left.low - right.high, left.high - right.low);
}

/// Only sums and products are indifferent to wrapping, so every other operation starts here.
Index nonNegative(const Index& index) {
  return index.low < 0 ? sum(index, constantIndex(index.type, -index.low)) : index;
}

Index unwrapped(const Index& index) {
  return index.type.isSigned() ? index : nonNegative(index);
}

Index remainder(const Index& index, const Index& divisor) {
  const bool mayBeNegative = index.low < 0 && index.type.isSigned();
  return combine("($0 % $1)", index, divisor, mayBeNegative ? 1 - divisor.high : 0, divisor.high - 1);
}

Index masked(const Index& index, int64_t mask) {
  return combine("($0 & $1)", index, constantIndex(index.type, mask), 0, mask);
}

Index clamped(const Index& index, int64_t low, int64_t high) {
  const std::string text = fill(
      "clamp($0, $1, $2)", {index.text, constantIndex(index.type, low).text, constantIndex(index.type, high).text});
  return {text, index.type, low, high, index.axes};
}

/// Uses mad24 where the operands allow it.
Index multiplyAdd24(const Index& index, const Index& stride, const Index& other) {
  Index result = sum(product(index, stride), other);
  if (index.type.scalarBytes == 4 && index.low >= 0 &&
      std::max<int64_t>(index.high, 1) * stride.high <= kLargestProduct) {
    result.text = fill("mad24($0, $1, $2)", {index.text, stride.text, other.text});
  }
  return result;
}

Index affineStep(const Scope& scope, const Index& index, const Index& other) {
  Random& random = scope.random();
  const Type type = index.type;
  switch (random.below(10)) {
    case 0:
    case 1: return sum(index, other);
    case 2: return difference(index, other);
    case 3: return sum(index, constantIndex(type, random.between(1, 9)));
    case 4: return difference(index, constantIndex(type, random.between(1, 3)));
    case 5: return difference(constantIndex(type, std::max<int64_t>(index.high, 0)), index);
    case 6: return product(index, randomStride(scope, type));
    case 7: return multiplyAdd24(index, randomStride(scope, type), other);
    default: return sum(product(index, randomStride(scope, type)), other);
  }
}

Index bitwiseStep(const Scope& scope, const Index& index, const Index& other) {
  Random& random = scope.random();
  const Index left = nonNegative(index);
  const Index right = random.percent(50) ? nonNegative(other) : constantIndex(index.type, 1 << random.below(6));
  const auto allBits = static_cast<int64_t>(std::bit_ceil<uint64_t>(std::max(left.high, right.high) + 1) - 1);
  const int64_t shift = random.between(1, 4);
  switch (random.below(6)) {
    case 0: return masked(index, random.pick({1, 3, 7, 15, 31, 63, 255, 6, 0x3F0}));
    case 1: return combine("($0 | $1)", left, right, 0, allBits);
    case 2: return combine("($0 >> $1)", left, constantIndex(kInt, shift), left.low >> shift, left.high >> shift);
    case 3: return combine("($0 << $1)", masked(index, 1023), constantIndex(kInt, shift), 0, 1023 << shift);
    default: return combine("($0 ^ $1)", left, right, 0, allBits);
  }
}

/// Consecutive work-items cross the end of a narrow type here, which breaks an otherwise constant stride.
Index wrappingStep(const Scope& scope, const Index& index) {
  Random& random = scope.random();
  const Type narrow = random.pick({kChar, kUchar, kShort, kUshort, kUint});
  const int64_t span = int64_t{1} << (8 * narrow.scalarBytes);
  const int64_t low = narrow.isSigned() ? -span / 2 : 0;
  const std::string crossing =
      fill("($0)((uint)$1 + $2u)", {narrow.name(), index.text, low + span - random.between(1, 40)});
  const std::string type = indexTypeName(index.type);
  if (narrow == kUint) return {fill("($0)((ulong)$1 % 1021)", {type, crossing}), index.type, 0, 1020, index.axes};
  return {fill("($0)$1", {type, crossing}), index.type, low, low + span - 1, index.axes};
}

Index irregularStep(const Scope& scope, const Index& index, const Index& other, Axes axes) {
  Random& random = scope.random();
  const Index a = unwrapped(index);
  const Index b = unwrapped(other);
  const Index stride = randomStride(scope, index.type);
  switch (random.below(11)) {
    case 0:
      return combine("($0 / $1)", a, stride, std::min<int64_t>(a.low, 0), std::max<int64_t>(a.high, 0) / stride.low);
    case 1: return remainder(index, stride);
    case 2: return combine("min($0, $1)", a, b, std::min(a.low, b.low), std::min(a.high, b.high));
    case 3: return combine("max($0, $1)", a, b, std::max(a.low, b.low), std::max(a.high, b.high));
    case 4: return clamped(index, random.below(3), std::max<int64_t>(index.high - random.below(4), 2));
    case 5: return wrappingStep(scope, index);
    case 6: return product(index, other);
    case 7: {
      const std::string text = fill("($0 ? $1 : $2)", {randomCondition(scope, axes, 0), index.text, other.text});
      return {text, index.type, std::min(index.low, other.low), std::max(index.high, other.high), axes};
    }
    default: return bitwiseStep(scope, index, other);
  }
}

Index indexFromData(const Scope& scope, Type type, Axes axes) {
  const Index data{fill("($0)$1", {indexTypeName(type), randomLeaf(scope, kUint, axes, 0)}), type, 0, 0, axes};
  return masked(data, scope.random().pick({3, 7, 63, 1023}));
}

}  // namespace

std::string indexTypeName(Type type) {
  return type == kUlong ? "size_t" : type.name();
}

Index constantIndex(Type type, int64_t value) {
  const std::string text = fill("$0$1$2", {value, type.isSigned() ? "" : "u", type.scalarBytes == 8 ? "l" : ""});
  return {text, type, value, value, kUniform};
}

Index convertIndex(const Index& index, Type type) {
  if (index.type == type) return index;
  Index converted = unwrapped(index);
  converted.text = fill("($0)$1", {indexTypeName(type), converted.text});
  converted.type = type;
  return converted;
}

Index sum(const Index& left, const Index& right) {
  return combine("($0 + $1)", left, right, left.low + right.low, left.high + right.high);
}

Index product(const Index& left, const Index& right) {
  const auto [low, high] =
      std::minmax({left.low * right.low, left.low * right.high, left.high * right.low, left.high * right.high});
  return std::max(-low, high) > kLargestProduct ? left : combine("($0 * $1)", left, right, low, high);
}

Index namedIndex(const Scope& scope, Type type, Axes axes) {
  Random& random = scope.random();
  const bool mustVary = axes != kUniform && random.percent(60);
  const std::vector<Index> names = matching(scope.indices, [&](const Index& index) {
    return within(index.axes, axes) && (!mustVary || index.axes != kUniform);
  });
  return names.empty() ? constantIndex(type, random.below(8)) : convertIndex(random.pickRecent(names), type);
}

Index randomStride(const Scope& scope, Type type) {
  Random& random = scope.random();
  const std::vector<Index> names =
      matching(scope.indices, [](const Index& index) { return index.axes == kUniform && index.low > 0; });
  if (!names.empty() && random.percent(50)) return convertIndex(random.pick(names), type);
  return constantIndex(type, random.pick({2, 2, 3, 4, 4, 5, 8, 16, 17, 24, 64}));
}

Index randomIndex(const Scope& scope, Type type, Axes axes, int depth) {
  Random& random = scope.random();
  if (depth <= 0) return namedIndex(scope, type, axes);
  if (random.percent(12)) return indexFromData(scope, type, axes);
  const Index index = randomIndex(scope, type, axes, depth - 1);
  const Index other = namedIndex(scope, type, axes & scope.anyAxes());
  return random.percent(62) ? affineStep(scope, index, other) : irregularStep(scope, index, other, axes);
}

Index randomIndex(const Scope& scope, Axes axes) {
  const Type type = scope.anyIndexType();
  return randomIndex(scope, type, axes, scope.random().pick({0, 1, 1, 1, 2, 2, 3}));
}

Index confine(const Scope& scope, const Index& index, int64_t count) {
  if (index.low >= 0 && index.high < count) return index;
  Random& random = scope.random();
  if (index.low < 0 && index.high - index.low < count && random.percent(60)) return nonNegative(index);
  const Index last = constantIndex(index.type, count - 1);
  switch (random.below(4)) {
    case 0: return masked(index, static_cast<int64_t>(std::bit_floor<uint64_t>(count)) - 1);
    case 1: return remainder(nonNegative(index), constantIndex(index.type, count));
    case 2: return combine("min($0, $1)", nonNegative(index), last, 0, count - 1);
    default: return clamped(index, 0, count - 1);
  }
}

std::string inRange(const Index& index, int64_t count) {
  return fill(index.type.isSigned() && index.low < 0 ? "$0 >= 0 && $0 < $1" : "$0 < $1", {index.text, count});
}

Index nameIndex(Scope& scope, Statements& out, const Index& index, const std::string& name) {
  Index named = unwrapped(index);
  const std::string type = indexTypeName(named.type);
  out.push_back(line(fill("$0 $1 = $2;", {type, scope.declare(name, type), named.text})));
  named.text = name;
  scope.indices.push_back(named);
  return named;
}

}  // namespace lockstep::differential
