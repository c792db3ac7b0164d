// Values and conditions of any type. They have no side effect, and vary along no more than the given axes.
#pragma once

#include "differential/generator/scope.hpp"

namespace lockstep::differential {

std::string randomLiteral(const Scope& scope, Type type);
/// A variable, a load, an index or a literal. `depth` bounds the nesting of a load's subscript.
std::string randomLeaf(const Scope& scope, Type type, Axes axes, int depth);
std::string randomValue(const Scope& scope, Type type, Axes axes, int depth);
std::string randomValue(const Scope& scope, Type type, Axes axes);
std::string randomCondition(const Scope& scope, Axes axes, int depth);

/// The element of `place` at `index`, once that is confined to the first `slots` slots.
std::string elementAt(const Scope& scope, const Place& place, const Index& index, int64_t slots);
std::string convertValue(const Scope& scope, const std::string& value, Type from, Type to);
/// `left operation right`, wrapping around where a signed integer would overflow.
std::string arithmetic(Type type, const std::string& left, const std::string& operation, const std::string& right);
/// A uint that depends on the bits of a value. All NaNs count as one, because their payload is unspecified.
std::string digest(const std::string& value, Type type);

}  // namespace lockstep::differential
