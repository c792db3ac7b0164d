#include "differential/generator/arguments.hpp"

#include "differential/generator/expressions.hpp"
#include "differential/generator/statements.hpp"

namespace lockstep::differential {

namespace {

/// Sub-buffers start on a multiple of this.
constexpr int64_t kBaseAlignment = 128;

Argument& addBuffer(const Scope& scope, Argument::Kind kind, const std::string& stem, const std::string& pointerType,
                    Type type, int64_t count) {
  Random& random = scope.random();
  const std::string name = scope.declare(scope.newName(stem), pointerType);
  const auto contents = random.pick({Argument::Contents::Random, Argument::Contents::Random, Argument::Contents::Small,
                                     Argument::Contents::Ascending});
  return scope.context->scenario.arguments.emplace_back(Argument{
      kind, {name, pointerType + ' ' + name}, type, static_cast<size_t>(count), random.below(1 << 30), contents});
}

Place inputPlace(const std::string& name, const std::string& space, Type type, int64_t count) {
  return {.kind = Place::Kind::Input,
          .name = name,
          .element = name + "[$0]",
          .type = type,
          .slots = count,
          .axes = kUniform,
          .contiguous = true,
          .space = space};
}

void addConstantTable(Scope& scope) {
  const Type type = scope.anyType().scalar();
  const int64_t count = scope.random().pick({3, 4, 9, 16, 32});
  const std::string name = scope.newName("table");
  std::string values;
  for (int64_t at = 0; at < count; ++at) values += std::to_string(scope.random().below(100)) + ", ";
  scope.context->scenario.preamble.push_back(line(fill("constant $0 $1[] = {$2};", {type.name(), name, values})));
  scope.places.push_back(inputPlace(name, "constant", type, count));
  scope.arrays.push_back({name, "constant", type, count, false});
}

/// Gives each owner of an output a number of its own, below twice the number of work-items plus two.
struct Ownership {
  const char* owner;
  const char* guard = "";
};

Ownership randomOwnership(const Scope& scope, bool observesGroups) {
  Random& random = scope.random();
  const size_t dimensions = scope.context->scenario.range.global.size();
  if (random.percent(50)) return {"id"};
  if (observesGroups && random.percent(20)) return {"group", "t == 0"};
  if (dimensions == 2 && random.percent(50)) {
    return random.pick<Ownership>(
        {{"(x * h + y)"}, {"(y * (w + 1) + x)"}, {"x", "y == 0"}, {"y", "x == w - 1"}, {"(y * w + x - 1)", "x > 0"}});
  }
  return random.pick<Ownership>({{"(total - 1 - id)"},
                                 {"(id ^ 1)"},
                                 {"(id + 1)"},
                                 {"(2 * id + 1)"},
                                 {"((id + 5) % total)"},
                                 {"(id - 1)", "id > 0"},
                                 {"(id / 2)", "id % 2 == 1"},
                                 {"0", "id == 0"}});
}

void addOutput(Scope& scope, bool observesGroups) {
  Random& random = scope.random();
  const Type type = bufferType(scope);
  const int64_t slots = type.isVector() ? random.between(1, 3) : random.pick({1, 1, 1, 2, 3, 4, 8, 16, 19});
  const int64_t owners = 2 * scope.allItems() + 2;
  const auto [owner, guard] = randomOwnership(scope, observesGroups);
  Place place{.kind = Place::Kind::Owned, .type = type, .slots = slots, .space = "global", .guard = guard};
  std::string subscript = owner;
  if (subscript == "id" && random.percent(50)) {
    subscript = "$0 * total + id";
    place.gridStrided = true;
  } else if (slots > 1) {
    place.contiguous = random.percent(60);
    subscript += place.contiguous ? fill(" * $0 + ", {slots}) + "$0" : " + $0 * " + std::to_string(owners);
  }

  // A second pointer to the same elements, perhaps through a sub-buffer that starts further on.
  const bool aliased = random.percent(25);
  const int64_t shift = aliased && !place.gridStrided && random.percent(40) ? kBaseAlignment / type.bytes() : 0;
  const std::string pointerType = fill("global $0*", {type.name()});
  Argument& output = addBuffer(scope, Argument::Kind::Output, "out", pointerType, type, owners * slots + shift);
  place.name = output.symbol.name;
  scope.arrays.push_back({place.name, "global", type, owners * slots + shift});
  if (!aliased && random.percent(30)) output.symbol.parameter = pointerType + " restrict " + place.name;
  place.element = place.name + '[' + subscript + (shift > 0 ? fill(" + $0]", {shift}) : "]");
  scope.places.push_back(place);
  if (!aliased) return;

  Argument& alias = addBuffer(scope, Argument::Kind::Alias, "alias", pointerType, type, owners * slots);
  alias.aliased = place.name;
  alias.value = shift * static_cast<int64_t>(type.bytes());
  place.name = alias.symbol.name;
  place.element = place.name + '[' + subscript + ']';
  scope.places.push_back(place);
}

}  // namespace

Type bufferType(const Scope& scope) {
  const Type type = scope.anyType();
  return type.width == 3 || type.bytes() > 32 ? type.scalar() : type;
}

void addScalarArgument(Scope& scope, const std::string& name, int64_t value) {
  const Type type = scope.anyIndexType();
  Scenario& scenario = scope.context->scenario;
  scope.indices.push_back({scope.declare(name, type.name()), type, value, value});
  scenario.arguments.push_back({.symbol = scenario.symbols.back(), .type = type, .value = value});
}

void addInputs(Scope& scope) {
  Random& random = scope.random();
  for (int64_t left = random.between(1, 3); left > 0; --left) {
    const Type type = bufferType(scope);
    const std::string space = type.bytes() <= 8 && random.percent(10) ? "constant" : "global";
    // A whole number of pages, so that both ends can touch an inaccessible one.
    const int64_t count = space == "constant" || type.isVector() ? 4096 : random.pick({4096, 32768});
    const std::string pointerType = fill("$0 const $1*", {space, type.name()});
    const Argument& input = addBuffer(scope, Argument::Kind::Input, "in", pointerType, type, count);
    Place place = inputPlace(input.symbol.name, space, type, count);
    scope.arrays.push_back({place.name, space, type, count, false});
    scope.places.push_back(place);
    if (random.percent(25)) {
      // The same buffer from its far end, where an access that is too wide runs out of it.
      place.slots = random.pick({8, 100, 1000});
      place.element = fill("($0 + $1)", {place.name, count - place.slots}) + "[$0]";
      scope.places.push_back(place);
    }
  }
  if (random.percent(20)) addConstantTable(scope);
  if (random.percent(12)) {
    constexpr int64_t kRecords = 1024;
    constexpr int64_t kFloatsPerRecord = 8;
    const Argument& input =
        addBuffer(scope, Argument::Kind::Input, "in", "global const Record*", kFloat, kRecords * kFloatsPerRecord);
    for (const Place& field : recordFields(inputPlace(input.symbol.name, "global", kFloat, kRecords), kRecords)) {
      scope.places.push_back(field);
    }
  }
}

void addOutputs(Scope& scope, bool observesGroups) {
  for (int64_t left = scope.random().between(1, 3); left > 0; --left) addOutput(scope, observesGroups);
}

void addCounters(Scope& scope) {
  using enum Counter::Operation;
  Random& random = scope.random();
  for (int64_t left = random.between(1, 2); left > 0; --left) {
    const Counter::Operation operation = random.pick({Add, Add, Add, Min, Max, And, Or, Xor, Ticket, Raise});
    const Type type = operation == Add && random.percent(20) ? kUlong : random.pick({kInt, kUint});
    const int64_t slots = random.pick({2, 4, 16, 256});
    const Argument& buffer =
        addBuffer(scope, Argument::Kind::Output, "counts", fill("global $0*", {type.name()}), type, slots);
    scope.counters.push_back({buffer.symbol.name, "global", type, slots, operation});
  }
}

}  // namespace lockstep::differential
