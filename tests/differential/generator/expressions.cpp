#include "differential/generator/expressions.hpp"

#include "differential/generator/indices.hpp"

namespace lockstep::differential {

namespace {

std::string swizzle(const Scope& scope, const std::string& value, size_t from, size_t to) {
  std::string text = "(" + value + ").s";
  for (size_t at = 0; at < to; ++at) text += "0123456789abcdef"[scope.random().below(static_cast<int64_t>(from))];
  return text;
}

std::string load(const Scope& scope, const Place& place, Type type, Axes axes, int depth) {
  Random& random = scope.random();
  Type loaded = place.type;
  std::string guard = place.guard;
  std::string text;
  if (place.slots == 1) {
    text = fill(place.element, {0});
  } else {
    const Type indexType = scope.anyIndexType();
    const Index index = randomIndex(scope, indexType, axes, static_cast<int>(random.below(depth + 1)));
    const auto width = static_cast<int64_t>(type.isVector() ? type.width : random.pick({2, 3, 4}));
    if (place.contiguous && !loaded.isVector() && place.slots >= width && random.percent(type.isVector() ? 60 : 8)) {
      loaded = loaded.withWidth(width);
      text = fill("vload$0(0, &$1)", {width, elementAt(scope, place, index, place.slots - width + 1)});
    } else if ((index.low < 0 || index.high >= place.slots) && guard.empty() && random.percent(40)) {
      guard = inRange(index, place.slots);
      text = fill(place.element, {index.text});
    } else {
      text = elementAt(scope, place, index, place.slots);
    }
  }
  if (!guard.empty()) text = fill("($3)($0 ? $1 : $2)", {guard, text, randomLiteral(scope, loaded), loaded.name()});
  return convertValue(scope, text, loaded, type);
}

std::string maskedDivision(const Scope& scope, Type type, const std::string& a, const std::string& b) {
  const char* operation = scope.random().pick({"/", "%"});
  // A vector condition evaluates both sides, so there the divisor itself has to be safe.
  if (type.isVector()) return fill("($1 $2 (($3 & ($0)63) + ($0)1))", {type.name(), a, operation, b});
  return fill("($0)($3 > 0 ? $1 $2 $3 : 1)", {type.name(), a, operation, b});
}

std::string integerOperation(const Scope& scope, Type type, const std::string& a, const std::string& b) {
  Random& random = scope.random();
  const std::string name = type.name();
  switch (random.below(10)) {
    case 0:
    case 1: return fill("($0)($1 $2 $3)", {name, a, random.pick({"^", "^", "&", "|", ">>"}), b});
    case 2: return maskedDivision(scope, type, a, b);
    case 3: return fill("$0($1, $2)", {random.pick({"min", "max", "rotate", "hadd", "add_sat", "mul_hi"}), a, b});
    case 4: return fill("$0($1)", {random.pick({"popcount", "clz"}), a});
    case 5: return fill("($0)($1 $2 ($0)$3)", {name, a, random.pick({"/", "%", ">>"}), random.between(2, 13)});
    default: return arithmetic(type, a, random.pick({"+", "+", "-", "*", "*", "<<"}), b);
  }
}

std::string floatingOperation(const Scope& scope, Type type, const std::string& a, const std::string& b) {
  Random& random = scope.random();
  switch (random.below(scope.context->dialect == Dialect::Full ? 12 : 9)) {
    // Either zero may be the lesser of +0 and -0, and adding zero hides which.
    case 0: return fill("($0($1, $2) + ($3)0)", {random.pick({"fmin", "fmax"}), a, b, type.name()});
    case 1: return fill("$0($1)", {random.pick({"fabs", "floor", "trunc", "-"}), a});
    case 2: return fill("fma($0, $1, $2)", {a, b, randomLiteral(scope, type)});
    case 3: return fill("($0 * $1 + $2)", {a, randomLiteral(scope, type), b});
    case 9: return arithmetic(type, a, "/", b);
    case 10: return fill("$0(fabs($1))", {random.pick({"sqrt", "sqrt", "rsqrt"}), a});
    case 11:
      if (type.isVector()) return arithmetic(type, a, "+", b);
      return fill("$0($1)", {random.pick({"exp", "log", "sin", "rint"}), a});
    default: return arithmetic(type, a, random.pick({"+", "-", "*"}), b);
  }
}

std::string assembleVector(const Scope& scope, Type type, Axes axes) {
  const size_t low = type.width / 2;
  return fill("($0)($1, $2)", {type.name(), randomLeaf(scope, type.withWidth(low), axes, 1),
                               randomLeaf(scope, type.withWidth(type.width - low), axes, 1)});
}

const char* comparison(const Scope& scope) {
  return scope.random().pick({"<", "<", "<=", ">", ">=", "==", "!="});
}

}  // namespace

std::string randomLiteral(const Scope& scope, Type type) {
  Random& random = scope.random();
  if (type.isFloating())
    return fill("($0)$1f", {type.name(), random.pick({"0.0", "1.0", "0.5", "-1.25", "0.3", "3.7"})});
  return fill("($0)($1)$2", {type.name(), type.scalar().name(), random.pick({0, 1, 2, 3, 7, -1, 100, 0x1234567})});
}

std::string randomLeaf(const Scope& scope, Type type, Axes axes, int depth) {
  Random& random = scope.random();
  const bool sameType = random.percent(60);
  const auto readable = [&](const Place& place) { return within(place.axes, axes); };
  std::vector<Place> places =
      matching(scope.places, [&](const Place& place) { return readable(place) && place.type == type; });
  if (places.empty() || !sameType) places = matching(scope.places, readable);
  if (!places.empty() && random.percent(78)) return load(scope, random.pickRecent(places), type, axes, depth);
  if (random.percent(35)) return randomLiteral(scope, type);
  const Index index = namedIndex(scope, scope.anyIndexType(), axes);
  return convertValue(scope, index.text, index.type, type);
}

std::string randomValue(const Scope& scope, Type type, Axes axes, int depth) {
  Random& random = scope.random();
  if (depth <= 0) return randomLeaf(scope, type, axes, 2);
  if (type.isVector() && random.percent(15)) return assembleVector(scope, type, axes);
  const std::string a = randomValue(scope, type, axes, depth - 1);
  const std::string b = randomValue(scope, type, axes & scope.anyAxes(), static_cast<int>(random.below(depth)));
  if (random.percent(10)) return fill("($0)($1 ? $2 : $3)", {type.name(), randomCondition(scope, axes, 0), a, b});
  if (type.isVector() && random.percent(10)) {
    return fill("select($0, $1, $0 $2 $3)", {a, b, comparison(scope), randomLiteral(scope, type)});
  }
  return type.isFloating() ? floatingOperation(scope, type, a, b) : integerOperation(scope, type, a, b);
}

std::string randomValue(const Scope& scope, Type type, Axes axes) {
  return randomValue(scope, type, axes, static_cast<int>(scope.random().between(0, scope.context->expressionDepth)));
}

std::string randomCondition(const Scope& scope, Axes axes, int depth) {
  Random& random = scope.random();
  if (depth > 0 && random.percent(25)) {
    return fill("($0 $1 $2)", {randomCondition(scope, axes, depth - 1), random.pick({"&&", "||"}),
                               randomCondition(scope, axes & scope.anyAxes(), depth - 1)});
  }
  if (random.percent(30)) {
    const Type type = scope.anyType();
    return fill(type.isVector() ? "any($0 $1 $2)" : "($0 $1 $2)",
                {randomLeaf(scope, type, axes, depth), random.pick({"<", ">="}), randomLeaf(scope, type, axes, 0)});
  }
  const Type type = scope.anyIndexType();
  const Index index = randomIndex(scope, type, axes, static_cast<int>(random.below(depth + 1)));
  if (random.percent(20)) return fill("(($0 & $1) != 0)", {index.text, random.pick({1, 2, 3, 4, 16})});
  const Index other = random.percent(35) ? namedIndex(scope, type, axes & scope.anyAxes())
                                         : constantIndex(type, random.between(index.low, index.high));
  return fill("($0 $1 $2)", {index.text, comparison(scope), other.text});
}

std::string elementAt(const Scope& scope, const Place& place, const Index& index, int64_t slots) {
  return fill(place.element, {slots == 1 ? "0" : confine(scope, index, slots).text});
}

std::string convertValue(const Scope& scope, const std::string& value, Type from, Type to) {
  if (from == to) return value;
  if (from.isVector() && from.width != to.width) {
    return convertValue(scope, swizzle(scope, value, from.width, to.width), from.withWidth(to.width), to);
  }
  if (from.width != to.width) return fill("($0)($1)", {to.name(), convertValue(scope, value, from, to.scalar())});
  if (from.isFloating() && !to.isFloating()) return fill("convert_$0_sat($1)", {to.name(), value});
  return fill(to.isVector() ? "convert_$0($1)" : "($0)$1", {to.name(), value});
}

std::string arithmetic(Type type, const std::string& left, const std::string& operation, const std::string& right) {
  const char* pattern = "($1 $2 $3)";
  if (type.isVector() && type.isSigned()) {
    pattern = "as_$0(as_u$0($1) $2 as_u$0($3))";
  } else if (!type.isVector() && !type.isFloating() && type.scalarBytes < 4) {
    pattern = "($0)((uint)$1 $2 $3)";
  } else if (type.isSigned()) {
    pattern = "($0)((u$0)$1 $2 $3)";
  }
  return fill(pattern, {type.name(), left, operation, right});
}

std::string digest(const std::string& value, Type type) {
  if (type.isVector()) {
    if (type.width == 3)
      return digest(value + ".xy", type.withWidth(2)) + " + 5 * " + digest(value + ".z", type.scalar());
    // Wide vectors are sampled at both ends, to keep the kernel small.
    const Type half = type.withWidth(type.width / 2);
    if (type.width > 4)
      return fill("($0 + 3 * $1)", {digest(value + ".s01", half.withWidth(2)),
                                    digest(value + ".hi.hi", half.withWidth(type.width / 4))});
    return fill("($0 + 3 * $1)", {digest(value + ".lo", half), digest(value + ".hi", half)});
  }
  const std::string bits =
      type.isFloating() ? fill("($0 == $0 ? as_$1($0) : 0)", {value, type.asUnsigned().name()}) : value;
  return fill(type.scalarBytes == 8 ? "(uint)((ulong)$0 * 0x100000001ul >> 32)" : "(uint)$0", {bits});
}

}  // namespace lockstep::differential
