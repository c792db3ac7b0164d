// Declarations, writes and atomics.
#include "differential/generator/expressions.hpp"
#include "differential/generator/indices.hpp"
#include "differential/generator/statements.hpp"

namespace lockstep::differential {

namespace {

Place privatePlace(const Scope& scope, const std::string& name, Type type, int64_t slots, Axes axes) {
  return {.name = name, .element = name + "[$0]", .type = type, .slots = slots, .axes = axes, .control = scope.control};
}

Place viewOf(Place place, const std::string& element, Type type, int64_t slots) {
  place.element = element;
  place.type = type;
  place.slots = slots;
  return place;
}

/// Declares an array and gives each of the elements of `place` a value.
Statement filledArray(const Scope& scope, const std::string& declaration, const Place& place) {
  Scope inner = scope.nested(kUniform);
  const std::string counter = scope.declare(scope.newName("k"), "int");
  inner.indices.push_back({counter, kInt, 0, place.slots - 1});
  const std::string loop =
      fill("for (int $0 = 0; $0 < $1; $0++) $2 = $3;",
           {counter, place.slots, fill(place.element, {counter}), randomValue(inner, place.type, place.axes)});
  return sequence({kept(line(declaration)), kept(line(loop))});
}

void addUnion(Scope& scope, Statements& out) {
  const std::string name = scope.declare(scope.newName("u"), "Overlay*");
  const Place words = viewOf(privatePlace(scope, name, kUint, 8, kVarying), name + "->words[$0]", kUint, 8);
  out.push_back(filledArray(scope, fill("Overlay $0[1];", {name}), words));
  scope.places.push_back(words);
  scope.places.push_back(scope.random().pick({viewOf(words, name + "->halves[$0]", kUshort, 16),
                                              viewOf(words, name + "->longs[$0]", kLong, 4),
                                              viewOf(words, name + "->quads[$0]", kUchar.withWidth(4), 8)}));
}

void addRecords(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const int64_t count = random.between(1, 3);
  const std::string name = scope.declare(scope.newName("r"), "Record*");
  out.push_back(
      line(fill("Record $0[$1] = {{$2, $3, {$4, 5, 6}}};",
                {name, count, randomLeaf(scope, kChar, kVarying, 1),
                 randomLeaf(scope, kFloat.withWidth(2), kVarying, 1), randomLeaf(scope, kInt, kVarying, 1)})));
  const Place whole = privatePlace(scope, name, kInt, count, kVarying);
  if (count > 1) {
    out.push_back(line(fill("$0 = $1;", {elementAt(scope, whole, randomIndex(scope, kVarying), count),
                                         elementAt(scope, whole, randomIndex(scope, scope.anyAxes()), count)})));
  }
  for (const Place& field : recordFields(whole, count)) scope.places.push_back(field);
}

void addWriteTo(const Scope& scope, Statements& out, Place::Kind kind) {
  const std::vector<Place> places =
      matching(scope.places, [&](const Place& place) { return place.kind == kind && scope.mayWrite(place); });
  if (!places.empty()) out.push_back(randomWrite(scope, scope.random().pickRecent(places)));
}

std::string writeText(const Scope& scope, const Place& place, const Index& index) {
  Random& random = scope.random();
  const Type type = place.type;
  const Axes axes = place.axes & (random.percent(60) ? kVarying : scope.anyAxes());
  const int64_t width = random.pick({2, 3, 4, 8});
  if (place.contiguous && !type.isVector() && place.slots >= width && random.percent(20)) {
    return fill("vstore$0($1, 0, &$2);", {width, randomValue(scope, type.withWidth(width), axes),
                                          elementAt(scope, place, index, place.slots - width + 1)});
  }
  const std::string element = elementAt(scope, place, index, place.slots);
  if (type.isVector() && random.percent(25)) {
    return fill("$0.$1 = $2;", {element, random.pick({"x", "y"}), randomValue(scope, type.scalar(), axes)});
  }
  const std::string value = randomValue(scope, type, axes);
  if (place.kind == Place::Kind::Owned && (type == kInt || type == kUint) && random.percent(10)) {
    return fill("hash += atomic_$0(&$1, $2);", {random.pick({"add", "xchg", "max"}), element, value});
  }
  return fill("$0 = $1;", {element, random.percent(55) ? arithmetic(type, element, "+", value) : value});
}

Statement compareAndSwapLoop(const std::string& address, Type type, const std::string& value) {
  return block(
      "", {kept(line(fill("$0 seen = 0, expected, amount = $1;", {type.name(), value}))),
           kept(line(fill("do { expected = seen; seen = atomic_cmpxchg($0, expected, $1); } while (seen != expected);",
                          {address, arithmetic(type, "expected", "+", "amount")})))});
}

}  // namespace

Statements aggregateTypes() {
  return {line("typedef struct { char tag; float2 point; int list[3]; } Record;"),
          line("typedef union { uint words[8]; ushort halves[16]; long longs[4]; uchar4 quads[8]; } Overlay;")};
}

std::vector<Place> recordFields(Place base, int64_t count) {
  base.contiguous = false;
  return {viewOf(base, base.name + "[$0].tag", kChar, count),
          viewOf(base, base.name + "[$0].point", kFloat.withWidth(2), count),
          viewOf(base, base.name + "[$0 / 3].list[$0 % 3]", kInt, 3 * count)};
}

void addVariable(Scope& scope, Statements& out) {
  const Type type = scope.anyType();
  const Axes axes = scope.anyAxes();
  const std::string name = scope.newName("v");
  // A variable may start out with less variation than it gains later.
  const Axes initialAxes = scope.random().percent(30) ? kUniform : axes;
  out.push_back(line(fill("$0 $1 = $2;", {type.name(), name, randomValue(scope, type, initialAxes)})));
  scope.places.push_back(viewOf(privatePlace(scope, scope.declare(name, type.name()), type, 1, axes), name, type, 1));
}

void addNamedIndex(Scope& scope, Statements& out) {
  const Index index = randomIndex(scope, scope.anyAxes());
  nameIndex(scope, out, index, scope.newName("i"));
}

void addPrivateArray(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const Type type = scope.anyType();
  const int64_t slots =
      scope.repeats > 16 || type.isVector() ? random.between(2, 4) : random.pick({2, 3, 4, 8, 9, 16, 33});
  const std::string name = scope.declare(scope.newName("a"), type.name() + '*');
  Place array = privatePlace(scope, name, type, slots, random.percent(70) ? kVarying : scope.anyAxes());
  array.contiguous = true;
  const std::string declaration = fill("$0 $1[$2]", {type.name(), name, slots});
  out.push_back(random.percent(70) ? filledArray(scope, declaration + ';', array)
                                   : line(fill("$0 = {$1, $2};",
                                               {declaration, randomLiteral(scope, type), randomLiteral(scope, type)})));
  scope.places.push_back(array);
  scope.arrays.push_back({name, "", type, slots});
  if (!type.isFloating() && type.width != 3 && random.percent(35)) {
    scope.places.push_back(
        viewOf(array, "((uchar*)" + name + ")[$0]", kUchar, slots * static_cast<int64_t>(type.bytes())));
  }
}

void addAggregate(Scope& scope, Statements& out) {
  (scope.random().percent(50) ? addUnion : addRecords)(scope, out);
}

void addPointer(Scope& scope, Statements& out) {
  Random& random = scope.random();
  const std::vector<Place> targets = matching(scope.places, [&](const Place& place) {
    const bool stable =
        place.kind == Place::Kind::Input || (place.kind == Place::Kind::Private && place.axes == kVarying);
    return stable && place.contiguous && place.slots >= 4;
  });
  if (targets.empty()) return;
  Place pointer = random.pick(targets);
  const Place other = random.pick(matching(targets, [&](const Place& place) {
    return place.type == pointer.type && place.space == pointer.space && place.slots >= pointer.slots;
  }));
  const Axes axes = scope.anyAxes();
  const int64_t starts = pointer.slots / 2;
  std::string address = '&' + elementAt(scope, pointer, randomIndex(scope, axes), starts);
  if (random.percent(40)) {
    address = fill("$0 ? $1 : &$2", {randomCondition(scope, axes, 0), address, fill(other.element, {1})});
    pointer.axes |= other.axes;
  }
  const std::string type = fill(pointer.isWritable() ? "$1*" : "$0 const $1*", {pointer.space, pointer.type.name()});
  pointer.name = scope.declare(scope.newName("p"), type);
  pointer.axes |= axes;
  out.push_back(line(fill("$0 $1 = $2;", {type, pointer.name, address})));
  scope.places.push_back(viewOf(pointer, pointer.name + "[$0]", pointer.type, pointer.slots - starts));
}

Statement randomWrite(const Scope& scope, const Place& place) {
  const Index index = randomIndex(scope, place.axes & scope.anyAxes());
  const std::string text = writeText(scope, place, index);
  return line(place.guard.empty() ? text : fill("if ($0) $1", {place.guard, text}));
}

void addAssignment(Scope& scope, Statements& out) {
  addWriteTo(scope, out, Place::Kind::Private);
}

void addStore(Scope& scope, Statements& out) {
  addWriteTo(scope, out, Place::Kind::Owned);
}

Statement randomUpdate(const Scope& scope, const Counter& counter) {
  Random& random = scope.random();
  const bool paired = counter.operation == Counter::Operation::Ticket;
  const Index index = confine(scope, randomIndex(scope, scope.anyAxes()), counter.slots / (paired ? 2 : 1));
  const std::string address = fill("&$0[$1]", {counter.name, index.text});
  const std::string value = randomValue(scope, counter.type, scope.anyAxes());
  const char* prefix = counter.type.scalarBytes == 8 ? "atom" : "atomic";
  const auto call = [&](const char* operation) {
    return line(fill("$0_$1($2, $3);", {prefix, operation, address, value}));
  };
  switch (counter.operation) {
    case Counter::Operation::Min: return call("min");
    case Counter::Operation::Max: return call("max");
    case Counter::Operation::And: return call("and");
    case Counter::Operation::Or: return call("or");
    case Counter::Operation::Xor: return call("xor");
    // All writers store one value, as a search does with its "found something" flag.
    case Counter::Operation::Raise: return line(fill("$0[$1] = 77;", {counter.name, index.text}));
    // Who draws which ticket is up to the platform, but the set of tickets drawn is not.
    case Counter::Operation::Ticket:
      return line(fill("$0_add($1 + $2, $0_inc($1) ^ 0x155);", {prefix, address, counter.slots / 2}));
    case Counter::Operation::Add: break;
  }
  if (counter.type.scalarBytes == 4 && random.percent(30)) return compareAndSwapLoop(address, counter.type, value);
  if (random.percent(30)) return line(fill("$0_$1($2);", {prefix, random.pick({"inc", "dec"}), address}));
  return call(random.pick({"add", "sub"}));
}

void addAtomic(Scope& scope, Statements& out) {
  if (!scope.counters.empty()) out.push_back(randomUpdate(scope, scope.random().pickRecent(scope.counters)));
}

}  // namespace lockstep::differential
