// Barriers and the group's shared memory. That memory is written only in an exchange, which starts and ends with a
// barrier, gives each element at most one owner, and cannot be left by a jump.
// In the kernel, `t` is the linear local id and `n` the size of this group.
#include <bit>
#include <optional>

#include "differential/generator/expressions.hpp"
#include "differential/generator/indices.hpp"
#include "differential/generator/statements.hpp"

namespace lockstep::differential {

namespace {

Statement barrierFor(const Place& shared) {
  return kept(line(shared.space == "local" ? "barrier(CLK_LOCAL_MEM_FENCE);" : "barrier(CLK_GLOBAL_MEM_FENCE);"));
}

std::optional<Place> pickShared(const Scope& scope) {
  const std::vector<Place> arrays =
      matching(scope.places, [](const Place& place) { return place.kind == Place::Kind::Shared; });
  if (arrays.empty() || !scope.maySynchronize()) return std::nullopt;
  return scope.random().pick(arrays);
}

/// The scope between the barriers of an exchange, where the array is no longer readable as a whole.
Scope exchangeScope(const Scope& scope, const Place& shared) {
  Scope inner = scope.nested(kUniform);
  std::erase_if(inner.places, [&](const Place& place) { return place.name == shared.name; });
  inner.jumps.clear();
  return inner;
}

/// Divides the array, which has two slots for each work-item, among the group.
Place ownedPart(const Scope& scope, Place shared) {
  Random& random = scope.random();
  const bool leaderOnly = random.percent(15);
  const char* layout = "$0";
  if (leaderOnly) {
    shared.guard = random.pick({"t == 0", "t == n - 1"});
  } else if (random.percent(40)) {
    layout = random.pick({"2 * t + $0", "$0 * n + t"});
    shared.slots = 2;
  } else {
    layout = random.pick({"t", "t", "t", "n - 1 - t", "(t + 3) % n", "t ^ 1", "t + 1", "2 * t + 1"});
    if (scope.context->scenario.range.local.size() == 2 && random.percent(50)) {
      layout = random.pick({"lx * get_local_size(1) + ly", "ly * (get_local_size(0) + 1) + lx"});
    }
    shared.slots = 1;
  }
  shared.kind = Place::Kind::Owned;
  shared.element = shared.name + '[' + layout + ']';
  shared.axes = kVarying;
  shared.contiguous = leaderOnly;
  return shared;
}

Statements exchangeBody(Scope inner, const Place& shared) {
  Random& random = inner.random();
  if ((shared.type == kInt || shared.type == kUint) && random.percent(50)) {
    const auto operation = random.pick({Counter::Operation::Add, Counter::Operation::Add, Counter::Operation::Max,
                                        Counter::Operation::Xor, Counter::Operation::Ticket});
    inner.counters.push_back({shared.name, shared.space, shared.type, shared.slots, operation});
    return {randomUpdate(inner, inner.counters.back()), block("", randomBlock(inner))};
  }
  if (random.percent(15)) return {stridedLoop(inner, shared, "t", "n", random.between(1, shared.slots))};
  inner.places.push_back(ownedPart(inner, shared));
  Statements body = {randomWrite(inner, inner.places.back())};
  if (random.percent(50)) body.push_back(block("", randomBlock(inner)));
  return body;
}

/// Reads what an exchange wrote, so that its order against the barrier shows in the result.
Statement readBack(const Scope& scope, const Place& shared) {
  const std::string slot =
      scope.random().pick({"0", "t", "n - 1 - t", "t ^ 1", "t + 1", "(t + n / 2) % n", "t / 2", "2 * t"});
  return line(fill("hash = hash * 31 + $0;", {digest(fill(shared.element, {slot}), shared.type)}));
}

}  // namespace

void addSharedArray(Scope& scope, Statements& out) {
  Random& random = scope.random();
  Scenario& scenario = scope.context->scenario;
  Type type = random.percent(30) ? random.pick({kInt, kUint}) : scope.anyType();
  if (type.width == 3 || type.bytes() > 32) type = type.scalar();
  const int64_t slots = 2 * scope.groupItems();
  const std::string space = random.percent(85) ? "local" : "global";
  const std::string pointerType = fill("$0 $1*", {space, type.name()});
  const std::string name = scope.declare(scope.newName("s"), pointerType);

  // Even an argument gets a declaration, so that the shrinker cannot drop the first values and keep their uses.
  const Symbol all{name + "_all", fill("$0 $1_all", {pointerType, name})};
  Statements setUp;
  if (space == "global") {
    size_t groups = 1;
    for (size_t axis = 0; axis < scenario.range.global.size(); ++axis) {
      groups *= (scenario.range.global[axis] + scenario.range.local[axis] - 1) / scenario.range.local[axis];
    }
    scenario.arguments.push_back({Argument::Kind::Output, all, type, groups * slots});
    setUp.push_back(kept(line(fill("$0 $1 = $2 + group * $3;", {pointerType, name, all.name, slots}))));
  } else if (random.percent(50)) {
    scenario.arguments.push_back({Argument::Kind::Local, all, type, static_cast<size_t>(slots)});
    setUp.push_back(kept(line(fill("$0 $1 = $2;", {pointerType, name, all.name}))));
  } else {
    setUp.push_back(kept(line(fill("local $0 $1[$2];", {type.name(), name, slots}))));
  }
  const Place shared{.kind = Place::Kind::Shared,
                     .name = name,
                     .element = name + "[$0]",
                     .type = type,
                     .slots = slots,
                     .axes = kUniform,
                     .contiguous = true,
                     .space = space};
  setUp.push_back(kept(
      line(fill("for (int i = t; i < $0; i += n) $1[i] = $2;", {slots, name, randomValue(scope, type, kVarying)}))));
  setUp.push_back(barrierFor(shared));
  out.push_back(sequence(setUp));
  scope.places.push_back(shared);
  if (space == "local") scope.arrays.push_back({name, space, type, slots});
}

void addBarrier(Scope& scope, Statements& out) {
  if (scope.maySynchronize()) out.push_back(line("barrier(CLK_LOCAL_MEM_FENCE);"));
}

void addCollective(Scope& scope, Statements& out) {
  if (!scope.maySynchronize() || scope.context->dialect == Dialect::Portable) return;
  Random& random = scope.random();
  scope.context->scenario.options = kOpenCl3Options;
  const Type type = random.pick({kUint, kUint, kUlong});
  const bool wholeGroup = random.percent(40);
  const auto [call, axes] = random.pick<std::pair<const char*, Axes>>({{"$0_reduce_add($1)", kUniform},
                                                                       {"$0_reduce_max($1)", kUniform},
                                                                       {"$0_any($1 % 8 == 0) != 0", kUniform},
                                                                       {"$0_scan_inclusive_add($1)", kVarying},
                                                                       {"$0_scan_exclusive_min($1)", kVarying}});
  const std::string value =
      fill(call, {wholeGroup ? "work_group" : "sub_group", randomValue(scope, type, scope.anyAxes())});
  const std::string name = scope.declare(scope.newName("v"), type.name());
  out.push_back(line(fill("$0 $1 = $2;", {type.name(), name, value})));
  scope.places.push_back({.name = name, .element = name, .type = type, .axes = wholeGroup ? axes : kVarying});
}

void addExchange(Scope& scope, Statements& out) {
  const std::optional<Place> shared = pickShared(scope);
  if (!shared) return;
  out.push_back(sequence({barrierFor(*shared), sequence(exchangeBody(exchangeScope(scope, *shared), *shared)),
                          barrierFor(*shared), readBack(scope, *shared)}));
}

void addTreeReduction(Scope& scope, Statements& out) {
  const std::optional<Place> shared = pickShared(scope);
  if (!shared || scope.repeats > 16) return;
  const std::string left = shared->name + "[t]";
  const std::string right = shared->name + "[t + gap]";
  const auto [head, guard] = scope.random().pick<std::pair<const char*, const char*>>({
      {"for ($0 gap = n / 2; gap > 0; gap >>= 1)", "t < gap"},
      {"for ($0 gap = $1; gap > 0; gap /= 2)", "t < gap && t + gap < n"},
      {"for ($0 gap = 1; gap < n; gap *= 2)", "t % (2 * gap) == 0"},
  });
  const Statement step = line(fill("if ($0) $1 = $2;", {guard, left, arithmetic(shared->type, left, "+", right)}));
  const Statement loop =
      block(fill(head, {indexTypeName(scope.anyIndexType()), std::bit_floor<uint64_t>(scope.groupItems())}),
            {step, barrierFor(*shared)});
  out.push_back(sequence({barrierFor(*shared), loop, readBack(scope, *shared)}));
}

void addNeighbourSteps(Scope& scope, Statements& out) {
  const std::optional<Place> shared = pickShared(scope);
  if (!shared || scope.repeats > 16) return;
  const Type type = shared->type;
  const std::string mine = shared->name + "[t]";
  const std::string other = fill(scope.random().pick({"$0[t ^ gap]", "$0[t + gap]", "t >= gap ? $0[t - gap] : $1"}),
                                 {shared->name, randomLiteral(scope, type)});
  out.push_back(block(fill("for ($0 gap = 1; gap < n; gap <<= 1)", {indexTypeName(scope.anyIndexType())}),
                      {kept(line(fill("$0 other = $1;", {type.name(), other}))), barrierFor(*shared),
                       line(fill("$0 = $1;", {mine, arithmetic(type, "other", "-", mine)})), barrierFor(*shared)}));
  out.push_back(readBack(scope, *shared));
}

}  // namespace lockstep::differential
