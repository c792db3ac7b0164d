// Loops. Each has a counter that the body cannot change, so each ends.
#include <algorithm>

#include "differential/generator/expressions.hpp"
#include "differential/generator/indices.hpp"
#include "differential/generator/statements.hpp"

namespace lockstep::differential {

namespace {

constexpr int64_t kMostRepeats = 200;

int64_t randomTrips(const Scope& scope) {
  return std::clamp<int64_t>(kMostRepeats / scope.repeats, 1, scope.random().pick({2, 3, 4, 5, 8, 9, 16, 19, 32, 37}));
}

Index newCounter(const Scope& scope, Type type, int64_t low, int64_t high, Axes axes) {
  return {scope.declare(scope.newName("k"), indexTypeName(type)), type, low, high, axes};
}

/// The scope of a loop's body. Its jumps may diverge even where its bounds do not.
Scope loopScope(const Scope& scope, const Index& counter, int64_t trips) {
  Scope inner = scope.nested(counter.axes | (scope.random().percent(40) ? scope.anyAxes() : kUniform), trips);
  inner.indices.push_back(counter);
  std::erase_if(inner.jumps, [](const Jump& jump) { return jump.text == "break;" || jump.text == "continue;"; });
  inner.jumps.push_back({"continue;", inner.control});
  inner.jumps.push_back({"break;", inner.control});
  return inner;
}

/// A number of trips, up to `most`, that stays the same while the loop runs.
Index tripCount(Scope& scope, Statements& out, Type type, Axes axes, int64_t most) {
  Random& random = scope.random();
  if (axes != kUniform) {
    const Index count = confine(scope, convertIndex(randomIndex(scope, axes), type), most + 1);
    return nameIndex(scope, out, count, scope.newName("trips"));
  }
  const std::vector<Index> names = matching(scope.indices, [&](const Index& index) {
    return index.axes == kUniform && index.low >= 0 && index.high <= most;
  });
  return names.empty() || random.percent(40) ? constantIndex(type, most) : convertIndex(random.pick(names), type);
}

/// The subscript of a walk along a row or down a column of a matrix.
std::string walkElement(const Scope& scope, const Place& place, const Index& counter) {
  Random& random = scope.random();
  const Index lane = namedIndex(scope, counter.type, random.pick({kAlongX, kAlongY, kVarying}));
  const Index pitch =
      random.percent(50) ? randomStride(scope, counter.type) : constantIndex(counter.type, counter.high + 1);
  const Index index = random.pick({counter, sum(product(lane, pitch), counter), sum(product(lane, pitch), counter),
                                   sum(product(counter, pitch), lane), sum(lane, counter)});
  return elementAt(scope, place, index, place.slots);
}

}  // namespace

void addCountedLoop(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const Type type = scope.anyIndexType();
  const Axes axes = random.percent(50) ? kUniform : scope.anyAxes();
  const Index count = tripCount(scope, out, type, axes, randomTrips(scope));
  const Index start =
      random.percent(60) ? constantIndex(type, 0) : convertIndex(namedIndex(scope, kInt, scope.anyAxes()), type);
  Index counter = newCounter(scope, type, 0, count.high, count.axes);
  const char* pattern = nullptr;
  switch (random.below(start.low < 0 ? 3 : 8)) {
    case 0: pattern = "for ($0 $1 = $2; $1 > 0; $1--)"; break;
    case 1: pattern = "for ($0 $1 = $2; $1 > 0; $1 >>= 1)"; break;
    case 2: pattern = "for ($0 $1 = 1; $1 <= $2; $1 *= 2)"; break;
    default:
      pattern = random.pick({"for ($0 $1 = $3; $1 < $3 + $2; $1++)", "for ($0 $1 = $3; $1 < $3 + $2; $1++)",
                             "for ($0 $1 = $3; $1 != $3 + $2; $1++)", "for ($0 $1 = $3; $1 < $3 + $2; $1 += 3)"});
      counter = {counter.text, type, start.low, std::max(start.low, start.high + count.high - 1),
                 count.axes | start.axes};
  }
  const std::string head = fill(pattern, {indexTypeName(type), counter.text, count.text, start.text});
  out.push_back(block(head, randomBlock(loopScope(scope, counter, std::max<int64_t>(count.high, 1)))));
}

void addConditionalLoop(Scope& scope, Statements& out) {
  const int64_t trips = randomTrips(scope);
  Index counter = newCounter(scope, kInt, 0, trips, scope.anyAxes());
  const Scope inner = loopScope(scope, counter, trips);
  const std::string condition = fill("++$0 < $1 && $2", {counter.text, trips, randomCondition(inner, counter.axes, 1)});
  out.push_back(line(fill("int $0 = 0;", {counter.text})));
  if (scope.random().percent(50)) {
    out.push_back(block(fill("while ($0)", {condition}), randomBlock(inner)));
  } else {
    out.push_back(sequence({kept(block("do", randomBlock(inner))), kept(line(fill("while ($0);", {condition})))}));
  }
  // After the loop, the counter tells when each work-item left.
  counter.axes = inner.control;
  scope.indices.push_back(counter);
}

void addGotoLoop(Scope& scope, Statements& out) {
  const int64_t trips = std::min<int64_t>(randomTrips(scope), 5);
  const Axes axes = scope.anyAxes();
  const Index counter = newCounter(scope, kInt, 0, trips, axes);
  Scope inner = scope.nested(axes, trips);
  inner.indices.push_back(counter);
  const std::string& name = counter.text;
  // The jump into the middle gives the loop two entries, which makes it irreducible.
  out.push_back(
      block("", {kept(line(fill("int $0 = 0;", {name}))),
                 line(fill("if ($0) goto $1_middle;", {randomCondition(scope, axes, 1), name})),
                 kept(block(name + "_top:", randomBlock(inner))), kept(block(name + "_middle:", randomBlock(inner))),
                 line(fill("if (++$0 < $1 && $2) goto $0_top;", {name, trips, randomCondition(inner, axes, 0)}))}));
}

void addWalk(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const std::vector<Place> sources =
      matching(scope.places, [](const Place& place) { return !place.isWritable() && place.slots > 1; });
  const std::vector<Place> sums = matching(scope.places, [](const Place& place) {
    return place.isWritable() && place.axes == kVarying && place.guard.empty();
  });
  if (sources.empty() || sums.empty()) return;
  const Type indexType = scope.anyIndexType();
  const Index count = tripCount(scope, out, indexType, random.percent(80) ? kUniform : kVarying, randomTrips(scope));
  const Index counter = newCounter(scope, indexType, 0, std::max<int64_t>(count.high - 1, 0), count.axes);
  const Place target = random.pickRecent(sums);
  const auto factor = [&] {
    const Place& source = random.pick(sources);
    return convertValue(scope, walkElement(scope, source, counter), source.type, target.type);
  };
  std::string term = factor();
  if (random.percent(60)) term = arithmetic(target.type, term, "*", factor());
  const std::string element =
      elementAt(scope, target, random.percent(30) ? counter : constantIndex(kInt, 0), target.slots);
  Statements body = {line(fill("$0 = $1;", {element, arithmetic(target.type, element, "+", term)}))};
  if (random.percent(25)) body.push_back(block("", randomBlock(loopScope(scope, counter, counter.high + 1))));
  out.push_back(
      block(fill("for ($0 $1 = 0; $1 < $2; $1++)", {indexTypeName(indexType), counter.text, count.text}), body));
}

Statement stridedLoop(const Scope& scope, const Place& array, const char* first, const char* step, int64_t count) {
  const Index counter = newCounter(scope, scope.anyIndexType(), 0, count - 1, kVarying);
  Scope inner = loopScope(scope, counter, 4);
  const Place element{.kind = Place::Kind::Owned,
                      .name = array.name,
                      .element = array.name + '[' + counter.text + ']',
                      .type = array.type};
  inner.places.push_back(element);
  Statements body = {randomWrite(inner, element)};
  if (scope.random().percent(40)) body.push_back(block("", randomBlock(inner)));
  return block(
      fill("for ($0 $1 = $2; $1 < $3; $1 += $4)", {indexTypeName(counter.type), counter.text, first, count, step}),
      body);
}

void addGridStrideLoop(Scope& scope, Statements& out) {
  const std::vector<Place> arrays = matching(scope.places, [](const Place& place) { return place.gridStrided; });
  if (arrays.empty() || scope.repeats > 16) return;
  const Place array = scope.random().pick(arrays);
  const int64_t total = itemCount(scope.context->scenario.range.global);
  const int64_t count = scope.random().between(1, std::min<int64_t>(array.slots, 8) * total);
  out.push_back(stridedLoop(scope, array, "id", "total", count));
}

}  // namespace lockstep::differential
