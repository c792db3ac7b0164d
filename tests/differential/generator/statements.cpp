#include "differential/generator/statements.hpp"

#include <numeric>

#include "differential/generator/expressions.hpp"
#include "differential/generator/faults.hpp"
#include "differential/generator/indices.hpp"

namespace lockstep::differential {

namespace {

constexpr int kDeepestNesting = 4;

struct StatementKind {
  void (*add)(Scope&, Statements&);
  int weight;
  bool nests;
};

constexpr StatementKind kKinds[] = {
    {addStore, 10, false},       {addVariable, 10, false}, {addAssignment, 14, false},   {addNamedIndex, 4, false},
    {addPrivateArray, 3, false}, {addAggregate, 2, false}, {addPointer, 2, false},       {addAtomic, 4, false},
    {addJump, 10, false},        {addBarrier, 4, false},   {addTreeReduction, 3, false}, {addNeighbourSteps, 3, false},
    {addExchange, 12, true},     {addIf, 9, true},         {addGuard, 6, true},          {addSwitch, 2, true},
    {addLabelledBlock, 2, true}, {addHelperCall, 3, true}, {addCountedLoop, 9, true},    {addConditionalLoop, 4, true},
    {addGotoLoop, 1, true},      {addWalk, 5, true},       {addGridStrideLoop, 4, true}, {addCollective, 2, false},
};

/// Stores, variables and assignments are in every kernel: they are what makes the other kinds observable.
constexpr size_t kEssentialKinds = 3;

const StatementKind& drawKind(const Scope& scope) {
  const std::vector<int>& weights = scope.context->kindWeights;
  int64_t ticket = scope.random().below(std::accumulate(weights.begin(), weights.end(), 0));
  size_t at = 0;
  while (ticket >= weights[at]) ticket -= weights[at++];
  return kKinds[at];
}

}  // namespace

void chooseStatementKinds(Context& context) {
  for (const StatementKind& kind : kKinds) {
    const bool essential = context.kindWeights.size() < kEssentialKinds;
    context.kindWeights.push_back(kind.weight * (essential ? 1 : context.random.pick({0, 0, 1, 1, 2, 4})));
  }
}

void addStatements(Scope& scope, Statements& out, int64_t count) {
  int& left = scope.context->statementsLeft;
  while (count > 0) {
    const StatementKind& kind = drawKind(scope);
    if (kind.nests && (left <= 0 || scope.depth >= kDeepestNesting)) continue;
    const size_t before = out.size();
    kind.add(scope, out);
    if (out.size() == before) continue;
    offerPlaceForFault(scope, out);
    count = --left > 0 ? count - 1 : 0;
  }
}

void observePlaces(const Scope& scope, Statements& out, size_t firstPlace) {
  for (size_t at = firstPlace; at < scope.places.size(); ++at) {
    const Place& place = scope.places[at];
    if (place.kind != Place::Kind::Private || scope.random().percent(place.slots > 1 ? 40 : 15)) continue;
    const std::string element = elementAt(scope, place, namedIndex(scope, kInt, kVarying), place.slots);
    out.push_back(line(fill("hash = hash * 31 + $0;", {digest(element, place.type)})));
  }
}

Statements randomBlock(Scope scope) {
  Statements body;
  const size_t outerPlaces = scope.places.size();
  addStatements(scope, body, scope.random().pick({1, 1, 2, 2, 3, 4}));
  observePlaces(scope, body, outerPlaces);
  return body;
}

}  // namespace lockstep::differential
