// The kinds of statement. Each appends to `out` and adds to the scope what it declares, or does nothing where it
// would not be legal.
#pragma once

#include "differential/generator/scope.hpp"

namespace lockstep::differential {

/// Picks the kinds of statement that this kernel favours. Leaving kinds out reaches cases that a full mix rarely does.
void chooseStatementKinds(Context& context);

void addStatements(Scope& scope, Statements& out, int64_t count);
/// Mixes the private places from `firstPlace` on into `hash`, which the kernel stores at its end.
void observePlaces(const Scope& scope, Statements& out, size_t firstPlace);
/// A few statements, whose declarations end with the block.
Statements randomBlock(Scope scope);

// data_statements.cpp
void addVariable(Scope& scope, Statements& out);
void addNamedIndex(Scope& scope, Statements& out);
void addPrivateArray(Scope& scope, Statements& out);
void addAggregate(Scope& scope, Statements& out);
void addPointer(Scope& scope, Statements& out);
void addAssignment(Scope& scope, Statements& out);
void addStore(Scope& scope, Statements& out);
void addAtomic(Scope& scope, Statements& out);
Statement randomWrite(const Scope& scope, const Place& place);
Statement randomUpdate(const Scope& scope, const Counter& counter);
/// The types that addAggregate uses.
Statements aggregateTypes();
/// The fields of `count` structs of type Record.
std::vector<Place> recordFields(Place base, int64_t count);

// branch_statements.cpp
void addIf(Scope& scope, Statements& out);
void addGuard(Scope& scope, Statements& out);
void addSwitch(Scope& scope, Statements& out);
void addLabelledBlock(Scope& scope, Statements& out);
void addJump(Scope& scope, Statements& out);
void addHelperCall(Scope& scope, Statements& out);

// loop_statements.cpp
void addCountedLoop(Scope& scope, Statements& out);
void addConditionalLoop(Scope& scope, Statements& out);
void addGotoLoop(Scope& scope, Statements& out);
void addWalk(Scope& scope, Statements& out);
void addGridStrideLoop(Scope& scope, Statements& out);
/// A loop from `first` in steps of `step`, whose body owns the element of `array` that the counter names.
Statement stridedLoop(const Scope& scope, const Place& array, const char* first, const char* step, int64_t count);

// group_statements.cpp
void addBarrier(Scope& scope, Statements& out);
void addExchange(Scope& scope, Statements& out);
void addTreeReduction(Scope& scope, Statements& out);
void addNeighbourSteps(Scope& scope, Statements& out);
/// A work-group or sub-group function.
void addCollective(Scope& scope, Statements& out);
/// Declares memory for the whole group, and fills it. Only legal at the top level of the kernel.
void addSharedArray(Scope& scope, Statements& out);

}  // namespace lockstep::differential
