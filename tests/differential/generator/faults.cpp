// A faulty read goes into `hash` alone, and a faulty write into memory that the legal statements leave alone. So one
// fault causes no other, whatever a platform makes of it. The faults in barriers are the exception.
#include "differential/generator/faults.hpp"

#include "differential/generator/arguments.hpp"
#include "differential/generator/expressions.hpp"
#include "differential/generator/indices.hpp"

namespace lockstep::differential {

namespace {

Statement forSomeItems(const Scope& scope, const std::string& text) {
  // Many random conditions hold for no work-item.
  const char* pattern = scope.random().pick({"if ($0) $1", "if ($0 || id % 7 == 3) $1", "if ($0 || t == n - 1) $1"});
  return line(fill(pattern, {randomCondition(scope, kVarying, 0), text}));
}

std::string observe(const std::string& value, Type type) {
  return fill("{ $0 got = $1; hash = hash * 31 + $2; }", {type.name(), value, digest("got", type)});
}

/// Declares an array that only the fault uses. Local memory starts out unwritten.
Array addSpareArray(const Scope& scope, Statements& out, const std::string& space, Type type, int64_t count,
                    Argument::Kind globalKind = Argument::Kind::Output) {
  Scenario& scenario = scope.context->scenario;
  const Array array{scope.declare(scope.newName("spare"), fill("$0 $1*", {space, type.name()})), space, type, count};
  if (space == "global" || (space == "local" && scope.random().percent(50))) {
    const Argument::Kind kind = space == "global" ? globalKind : Argument::Kind::Local;
    scenario.arguments.push_back({kind, scenario.symbols.back(), type, static_cast<size_t>(count)});
  } else {
    out.push_back(
        line(fill(space == "local" ? "local $0 $1[$2];" : "$0 $1[$2] = {0};", {type.name(), array.name, count})));
  }
  return array;
}

/// An access to `array` that ends beyond it or starts before it.
Statement strayAccess(const Scope& scope, const Array& array, bool writes) {
  Random& random = scope.random();
  const std::string step = confine(scope, randomIndex(scope, scope.anyAxes()), random.pick({2, 4, 64, 4096})).text;
  // A vector that starts before the array also ends there.
  std::string subscript = fill(random.percent(70) ? "$0 + $1" : "-8 - (long)$1", {array.count, step});
  // Where nothing can race with them, the reads of some work-items stay inside.
  const bool stable = array.space != "local" && array.space != "global";
  if (!writes && stable && random.percent(50)) subscript = fill("$0 + $1", {array.count - 1, step});

  Type type = array.type;
  std::string address = fill("$0 + ($1)", {array.name, subscript});
  if (!type.isVector() && random.percent(25)) {
    type = type.withWidth(random.pick({2, 3, 4, 8}));
    if (stable && random.percent(50)) address = fill("$0 + $1", {array.name, array.count - 1});
    if (!writes) return forSomeItems(scope, observe(fill("vload$0(0, $1)", {type.width, address}), type));
    return forSomeItems(scope, fill("vstore$0($1, 0, $2);", {type.width, randomLiteral(scope, type), address}));
  }
  const std::string element = fill("$0[$1]", {array.name, subscript});
  if (!writes) return forSomeItems(scope, observe(element, type));
  if (!stable && (type == kInt || type == kUint) && random.percent(40)) {
    return forSomeItems(scope, fill("atomic_inc($0);", {address}));
  }
  return forSomeItems(scope, fill("$0 = $1;", {element, randomValue(scope, type, kVarying)}));
}

void queueOutOfBounds(Scope& scope, Statements& out, bool writes) {
  Random& random = scope.random();
  const std::string space = random.pick({"global", "local", "", writes ? "global" : "constant"});
  if (space == "constant") {
    const std::string name = scope.newName("table");
    scope.context->scenario.preamble.push_back(line(fill("constant int $0[] = {2, 3, 5, 7, 11};", {name})));
    scope.arrays.push_back({name, space, kInt, 5, false});
  } else {
    scope.arrays.push_back(addSpareArray(scope, out, space, bufferType(scope), random.pick({3, 8, 33})));
  }
  scope.context->faultParts.emplace_back([=](const Scope& at) {
    const auto fits = [&](const Array& array) { return array.space == space && (array.writable || !writes); };
    return strayAccess(at, at.random().pick(matching(at.arrays, fits)), writes);
  });
}

void queueMisaligned(const Scope& scope, Statements& out) {
  Random& random = scope.random();
  const Type type = random.pick({kShort, kInt, kFloat, kLong, kFloat.withWidth(4), kUchar.withWidth(4)});
  const std::string space = random.pick({"global", "global", "local", ""});
  const char* owner = space == "global" ? "id" : space == "local" ? "t" : "0";
  const int64_t owners = space == "global" ? scope.allItems() : space == "local" ? scope.groupItems() : 1;
  const Array array = addSpareArray(scope, out, space, type, 2 * owners);
  const bool writes = space == "local" || random.percent(50);
  // Clang lowers the alignment of an access that it can tell is misaligned, so the address goes through a variable.
  const std::string pointer =
      fill("$0 $1* odd = ($0 $1*)(($0 char*)&$2[2 * $3] + $4);",
           {space, type.name(), array.name, owner, random.between(1, static_cast<int64_t>(type.bytes()) - 1)});
  scope.context->faultParts.emplace_back([=](const Scope& at) {
    const std::string access = writes ? fill("*odd = $0;", {randomLiteral(at, type)}) : observe("(*odd)", type);
    return forSomeItems(at, fill("{ $0 $1 }", {pointer, access}));
  });
}

void queueReadOnlyWrite(const Scope& scope, Statements& out) {
  const Array array = addSpareArray(scope, out, "global", bufferType(scope), scope.allItems(), Argument::Kind::Input);
  scope.context->faultParts.emplace_back([=](const Scope& at) {
    return forSomeItems(at, fill("$0[id] = $1;", {array.name, randomValue(at, array.type, kVarying)}));
  });
}

/// Local memory is written first, so that the race is the only fault.
Array addRacedArray(const Scope& scope, Statements& out) {
  if (scope.random().percent(50)) return addSpareArray(scope, out, "global", kUint, scope.allItems());
  const Array array = addSpareArray(scope, out, "local", kUint, scope.groupItems());
  out.push_back(line(fill("$0[t] = 0; barrier(CLK_LOCAL_MEM_FENCE);", {array.name})));
  return array;
}

/// $0 stands for the work-item's number, and $1 for the count of them.
std::string slotOf(const Array& array, const char* pattern) {
  const bool local = array.space == "local";
  return fill("$0[$1]", {array.name, fill(pattern, {local ? "t" : "id", local ? "n" : "total"})});
}

void queueCollision(const Scope& scope, Statements& out) {
  const Array array = addRacedArray(scope, out);
  const std::string slot =
      slotOf(array, scope.random().pick({"$0 / 2", "$0 % 16", "$0 % 61", "0", "$0 == $1 - 1 ? 0 : $0"}));
  const char* pattern = scope.random().pick({"$0 = id + 1;", "$0 += id + 1;"});
  scope.context->faultParts.emplace_back([=](const Scope& at) { return forSomeItems(at, fill(pattern, {slot})); });
}

/// A write and a neighbour's read in two places, with whatever barriers the kernel happens to have between them.
void queueUnorderedRead(const Scope& scope, Statements& out) {
  Random& random = scope.random();
  const Array array = addRacedArray(scope, out);
  const std::string write = fill(random.percent(25) ? "atomic_inc(&$0);" : "$0 = id + 1;", {slotOf(array, "$0")});
  const std::string other = slotOf(array, random.pick({"($0 + 1) % $1", "$1 - 1 - $0", "$0 / 2", "0"}));
  std::string parts[] = {write, observe(other, kUint)};
  if (random.percent(40)) std::swap(parts[0], parts[1]);
  scope.context->faultParts.emplace_back([first = parts[0]](const Scope&) { return line(first); });
  scope.context->faultParts.emplace_back([second = parts[1]](const Scope& at) { return forSomeItems(at, second); });
}

void queueUnwrittenRead(const Scope& scope, Statements& out) {
  Random& random = scope.random();
  const Array array =
      addSpareArray(scope, out, "local", random.pick({kUchar, kShort, kInt, kUlong}), scope.groupItems());
  const char* writers = random.pick({"t > 0", "t < n - 1", "t % 2 == 0", "t < n / 2", "group == 0"});
  out.push_back(line(fill("if ($0) $1[t] = t; barrier(CLK_LOCAL_MEM_FENCE);", {writers, array.name})));
  // Oclgrind reports where such a value decides a branch, so the read has one on its line.
  scope.context->faultParts.emplace_back([=](const Scope& at) {
    const Index index = confine(at, randomIndex(at, kVarying), array.count);
    return line(fill("if ($0[$1] == 3) hash += 9;", {array.name, index.text}));
  });
}

void collectBarriers(Statements& statements, std::vector<Statement*>& barriers) {
  for (Statement& statement : statements) {
    if (statement.text.starts_with("barrier(")) barriers.push_back(&statement);
    collectBarriers(statement.body, barriers);
  }
}

void plantNextPart(const Scope& scope, Statements& out) {
  auto& parts = scope.context->faultParts;
  out.push_back(parts.front()(scope));
  parts.erase(parts.begin());
}

}  // namespace

void prepareFault(Scope& scope, Statements& out) {
  switch (scope.context->scenario.fault) {
    case Fault::StrayRead: return queueOutOfBounds(scope, out, false);
    case Fault::StrayWrite: return queueOutOfBounds(scope, out, true);
    case Fault::Misaligned: return queueMisaligned(scope, out);
    case Fault::ReadOnlyWrite: return queueReadOnlyWrite(scope, out);
    case Fault::Collision: return queueCollision(scope, out);
    case Fault::UnorderedRead: return queueUnorderedRead(scope, out);
    case Fault::UnwrittenRead: return queueUnwrittenRead(scope, out);
    case Fault::DivergentBarrier:
      scope.context->faultParts.emplace_back(
          [](const Scope& at) { return forSomeItems(at, "barrier(CLK_LOCAL_MEM_FENCE);"); });
      return;
    case Fault::DroppedBarrier:
    case Fault::None: return;
  }
}

void offerPlaceForFault(const Scope& scope, Statements& out) {
  if (!scope.context->faultParts.empty() && scope.random().percent(scope.depth > 0 ? 25 : 10))
    plantNextPart(scope, out);
}

void finishFault(const Scope& scope, Statements& body) {
  while (!scope.context->faultParts.empty()) plantNextPart(scope, body);
  if (scope.context->scenario.fault != Fault::DroppedBarrier) return;
  std::vector<Statement*> barriers;
  collectBarriers(body, barriers);
  scope.random().pick(barriers)->text = "// no barrier";
}

}  // namespace lockstep::differential
