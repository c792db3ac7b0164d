#include "differential/generator/generator.hpp"

#include <algorithm>

#include "differential/generator/arguments.hpp"
#include "differential/generator/faults.hpp"
#include "differential/generator/indices.hpp"
#include "differential/generator/statements.hpp"

namespace lockstep::differential {

namespace {

constexpr int64_t kLargestGroup = 256;
/// An offset from here on makes global ids that no int can hold.
constexpr size_t kHugeOffset = (size_t{1} << 31) - 20;

void chooseTypes(Context& context) {
  Random& random = context.random;
  const int vectorChance = random.pick({0, 0, 0, 30, 60});
  for (int64_t left = random.between(1, 4); left > 0; --left) {
    Type type = random.pick({kChar, kUchar, kUchar, kShort, kUshort, kInt, kInt, kInt, kUint, kUint, kLong, kUlong,
                             kFloat, kFloat, kFloat, kFloat, kDouble});
    if (type == kFloat && context.dialect == Dialect::Full && random.percent(30)) type = kHalf;
    context.types.push_back(
        type.withWidth(random.percent(vectorChance) ? random.pick({2, 2, 3, 3, 4, 4, 4, 4, 8, 16}) : 1));
  }
  for (int64_t left = random.between(1, 2); left > 0; --left) {
    context.indexTypes.push_back(random.pick({kInt, kInt, kInt, kInt, kUint, kUint, kUlong, kUlong, kLong}));
  }
}

test::Range randomRange(Random& random, size_t dimensions, bool uniformGroups) {
  test::Range range;
  for (size_t axis = 0; axis < dimensions; ++axis) {
    size_t local = random.pick({1, 2, 3, 4});
    if (axis == 0)
      local = random.pick({1, 2, 3, 4, 5, 7, 8, 8, 12, 16, 16, 16, 17, 24, 32, 32, 33, 48, 64, 64, 100, 128, 256});
    if (axis == 1) local = random.pick({1, 1, 2, 3, 4, 4, 5, 8, 8, 16});
    const size_t groups = axis == 0 && local < 8 ? random.between(1, 24) : random.between(1, axis == 2 ? 2 : 4);
    range.local.push_back(local);
    range.global.push_back(local * groups + (uniformGroups ? 0 : random.below(static_cast<int64_t>(local))));
  }
  return range;
}

void chooseLaunch(Context& context, bool observesGroups) {
  Random& random = context.random;
  const bool portable = context.dialect == Dialect::Portable;
  const size_t dimensions = random.pick({1, 1, 1, 2, 2, 2, 2, 3});
  const bool localSizeGiven = observesGroups || random.percent(50);
  const bool nonUniform = !portable && random.percent(15);
  test::Range& range = context.scenario.range;
  do {
    range = randomRange(random, dimensions, localSizeGiven && !nonUniform);
  } while (itemCount(range.local) > kLargestGroup || itemCount(range.global) > (portable ? 300 : 2500));
  if (!localSizeGiven) range.local.clear();
  if (random.percent(20)) {
    for (size_t axis = 0; axis < dimensions; ++axis) {
      range.offset.push_back(random.percent(portable ? 0 : 10) ? kHugeOffset << random.below(2) : random.below(70));
    }
  }
  context.scenario.options = nonUniform || (!portable && random.percent(20)) ? kOpenCl3Options : "-w";
  // Oclgrind takes a buffer on the host's memory for unwritten.
  context.scenario.fencedInputs = random.percent(40) && context.scenario.fault != Fault::UnwrittenRead;
}

void defineId(Scope& scope, const std::string& name, const std::string& value, int64_t low, int64_t high, Axes axes) {
  nameIndex(scope, scope.context->scenario.body, {value, scope.anyIndexType(), low, high, axes}, name);
}

/// Defines a size as an argument or from the launch. Programs do both, and a compiler knows more about the second.
void defineSize(Scope& scope, const std::string& name, const std::string& query, int64_t size) {
  if (scope.random().percent(50)) return addScalarArgument(scope, name, size);
  defineId(scope, name, query, size, size, kUniform);
}

/// Defines x, y, z counted from zero, their sizes w, h, d, the linear `id` and the `total`.
void defineGlobalIds(Scope& scope, bool observesGroups) {
  const test::Range& range = scope.context->scenario.range;
  const size_t dimensions = range.global.size();
  for (size_t axis = 0; axis < dimensions; ++axis) {
    const auto size = static_cast<int64_t>(range.global[axis]);
    const std::string name(1, "xyz"[axis]);
    const std::string raw = fill("get_global_id($0)", {axis});
    defineSize(scope, std::string(1, "whd"[axis]), fill("get_global_size($0)", {axis}), size);
    std::string value = range.offset.empty() ? raw : fill("$0 - get_global_offset($1)", {raw, axis});
    if (observesGroups && range.global[axis] % range.local[axis] == 0 && scope.random().percent(25)) {
      value = fill("get_group_id($0) * get_local_size($0) + get_local_id($0)", {axis});
    }
    defineId(scope, name, value, 0, size - 1, 1U << axis);
    if (range.offset.empty()) continue;
    const auto offset = static_cast<int64_t>(range.offset[axis]);
    if (range.offset[axis] < kHugeOffset) {
      defineId(scope, 'g' + name, raw, offset, offset + size - 1, 1U << axis);
    } else {
      scope.places.push_back({.kind = Place::Kind::Input, .element = raw, .type = kUlong, .axes = 1U << axis});
    }
  }
  const int64_t total = itemCount(range.global);
  const char* linear[] = {"x", "y * w + x", "(z * h + y) * w + x"};
  const char* all[] = {"w", "w * h", "w * h * d"};
  defineSize(scope, "total", all[dimensions - 1], total);
  defineId(scope, "id", linear[dimensions - 1], 0, total - 1, kVarying);
}

/// Defines lx, ly, lz, the linear local id `t`, the group's size `n` and its linear id `group`.
void defineLocalIds(Scope& scope) {
  const test::Range& range = scope.context->scenario.range;
  std::string item;
  std::string size;
  std::string group;
  int64_t groups = 1;
  for (size_t axis = range.local.size(); axis-- > 0;) {
    const std::string name = std::string("l") + "xyz"[axis];
    defineId(scope, name, fill("get_local_id($0)", {axis}), 0, static_cast<int64_t>(range.local[axis]) - 1, 1U << axis);
    const bool outermost = item.empty();
    item = fill(outermost ? "$1" : "($0) * get_local_size($2) + $1", {item, name, axis});
    size = fill(outermost ? "get_local_size($1)" : "$0 * get_local_size($1)", {size, axis});
    group = fill(outermost ? "get_group_id($1)" : "($0) * get_num_groups($1) + get_group_id($1)", {group, axis});
    groups *= static_cast<int64_t>((range.global[axis] + range.local[axis] - 1) / range.local[axis]);
  }
  const int64_t items = itemCount(range.local);
  defineId(scope, "group", group, 0, groups - 1, kUniform);
  defineId(scope, "n", size, groups * items == itemCount(range.global) ? items : 1, items, kUniform);
  defineId(scope, "t", item, 0, items - 1, kVarying);
}

/// The check that programs make after rounding their global size up.
void addBoundsCheck(Scope& scope) {
  const test::Range& range = scope.context->scenario.range;
  const bool twoAxes = range.global.size() > 1 && scope.random().percent(70);
  scope.context->scenario.body.push_back(
      line(twoAxes ? "if (x >= columns || y >= rows) return;" : "if (id >= count) return;"));
}

void addScalarArguments(Scope& scope) {
  Random& random = scope.random();
  const std::vector<size_t>& global = scope.context->scenario.range.global;
  const auto nearly = [&](int64_t size) { return std::max<int64_t>(size - random.pick({0, 1, 2, 5, 17}), 1); };
  addScalarArgument(scope, "count", nearly(itemCount(global)));
  if (global.size() > 1) {
    addScalarArgument(scope, "columns", nearly(static_cast<int64_t>(global[0])));
    addScalarArgument(scope, "rows", nearly(static_cast<int64_t>(global[1])));
  }
  addScalarArgument(scope, "stride", random.pick({1, 1, 2, 3, 4, 7, 16, 24, 33}));
  addScalarArgument(scope, "limit", random.pick({0, 1, 2, 3, 4, 5, 8, 16, 17, 32}));
}

void addBody(Scope& scope, bool synchronizes) {
  Context& context = *scope.context;
  Random& random = context.random;
  Statements& body = context.scenario.body;
  const Argument result{.kind = Argument::Kind::Output,
                        .symbol = {"result", "global uint* result"},
                        .type = kUint,
                        .count = static_cast<size_t>(itemCount(context.scenario.range.global))};
  context.scenario.arguments.push_back(result);
  body.push_back(line(fill("uint $0 = 1;", {scope.declare("hash", "uint")})));
  const std::string leave = "{ result[id] = ~hash; return; }";
  const size_t argumentPlaces = scope.places.size();
  for (int64_t left = random.between(0, 3); left > 0; --left) addVariable(scope, body);
  prepareFault(scope, body);

  const int statements = random.pick({1, 2, 3, 4, 6, 8, 10, 12, 16, 22});
  context.statementsLeft = statements;
  if (synchronizes) {
    scope.barriersAllowed = true;
    scope.jumps = {{leave, kUniform}};
    for (int64_t left = random.between(1, 2); left > 0; --left) addSharedArray(scope, body);
    addStatements(scope, body, statements);
    scope.barriersAllowed = false;
    context.statementsLeft = static_cast<int>(random.below(3));
  }
  // With no barrier ahead, work-items may leave one by one.
  scope.jumps = {{leave, kVarying}};
  if (random.percent(25)) addBoundsCheck(scope);
  addStatements(scope, body, context.statementsLeft);
  finishFault(scope, body);
  observePlaces(scope, body, argumentPlaces);
  body.push_back(line("result[id] = hash;"));
}

}  // namespace

Scenario generate(uint64_t seed, Dialect dialect, Fault fault) {
  Context context{.random = Random(seed), .dialect = dialect, .scenario = {.fault = fault}};
  Random& random = context.random;
  const bool synchronizes = fault == Fault::DroppedBarrier || random.percent(40);
  const bool observesGroups = synchronizes || fault != Fault::None || random.percent(25);
  context.expressionDepth = random.pick({1, 1, 2, 2, 3});
  context.scenario.preamble = aggregateTypes();
  if (dialect == Dialect::Portable) {
    context.scenario.preamble.push_back(kept(line("#pragma OPENCL FP_CONTRACT OFF")));
    context.scenario.preamble.push_back(kept(line("#pragma clang diagnostic ignored \"-Weverything\"")));
  }
  chooseTypes(context);
  chooseStatementKinds(context);
  chooseLaunch(context, observesGroups);

  Scope scope{.context = &context};
  addScalarArguments(scope);
  defineGlobalIds(scope, observesGroups);
  if (observesGroups) defineLocalIds(scope);
  addInputs(scope);
  addOutputs(scope, observesGroups);
  addCounters(scope);
  addBody(scope, synchronizes);
  return context.scenario;
}

}  // namespace lockstep::differential
