// Shows what the analyses find to people, one line for each thing.
#pragma once

#include <string>

#include "compiler/analysis/choose_gang.hpp"
#include "compiler/analysis/guard_bound.hpp"
#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

/// For each value, its stride along each bit of the gang from the lowest up, or `?` where it varies.
std::string listShapes(const ShapeAnalysis& shapes);

/// The blocks in the gang's order.
std::string listFlow(const ShapeAnalysis& shapes);

/// A load goes by its own name and a store by its address's.
std::string listAccessGroups(const ShapeAnalysis& shapes);

std::string listGuardBound(const std::optional<GuardBound>& guard);
std::string listGangChoice(const GangChoice& choice);

}  // namespace lockstep
