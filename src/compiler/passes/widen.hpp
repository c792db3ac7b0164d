#pragma once

#include "compiler/analysis/shape_analysis.hpp"
#include "compiler/analysis/slowdowns.hpp"
#include "compiler/analysis/vector_machine.hpp"

namespace lockstep {

/// Makes the function that runs a whole gang of an item function's work-items in lockstep.
/// Needs:  no alloca; for more than one lane, no vector types. The gang passes a barrier once, for all its items.
/// Leaves: the item function as it was. The new one takes the ids of the gang's first item, which must be multiples of
///         the gang's size, and then the x and y at which the range ends. It returns false, having done nothing, if an
///         assumption of `shapes` does not hold.
/// Notes in `slow`, if given, what it had to do for one lane at a time.
llvm::Function* widen(const ShapeAnalysis& shapes, const VectorMachine& machine, SlowInstructions* slow = nullptr);

}  // namespace lockstep
