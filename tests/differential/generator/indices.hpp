// Integer expressions with known bounds: subscripts, loop limits and guards. None of them overflows.
#pragma once

#include "differential/generator/scope.hpp"

namespace lockstep::differential {

/// As `Type::name`, but with size_t for ulong.
std::string indexTypeName(Type type);

Index constantIndex(Type type, int64_t value);
Index convertIndex(const Index& index, Type type);
Index sum(const Index& left, const Index& right);
/// Returns `left` alone if the product could grow too large.
Index product(const Index& left, const Index& right);

/// One of the scope's names, or a constant if none is within `axes`.
Index namedIndex(const Scope& scope, Type type, Axes axes);
/// Positive and uniform: a constant or a run-time value.
Index randomStride(const Scope& scope, Type type);
Index randomIndex(const Scope& scope, Type type, Axes axes, int depth);
Index randomIndex(const Scope& scope, Axes axes);

/// Brings an index into [0, count), and leaves it alone if it is there already.
Index confine(const Scope& scope, const Index& index, int64_t count);
/// The condition that an index is in [0, count).
std::string inRange(const Index& index, int64_t count);

/// Declares a constant with the value of `index`, and adds it to the scope.
Index nameIndex(Scope& scope, Statements& out, const Index& index, const std::string& name);

}  // namespace lockstep::differential
