// The kernel's arguments. Each function adds some to the scenario, and to the scope the ways to use them.
#pragma once

#include "differential/generator/scope.hpp"

namespace lockstep::differential {

/// The fourth component of a three-component vector is unspecified, so it has no place in a buffer.
Type bufferType(const Scope& scope);
/// An integer argument, which serves as a bound or a stride.
void addScalarArgument(Scope& scope, const std::string& name, int64_t value);
void addInputs(Scope& scope);
/// Needs the ids. `observesGroups` says whether they include the local ones.
void addOutputs(Scope& scope, bool observesGroups);
void addCounters(Scope& scope);

}  // namespace lockstep::differential
