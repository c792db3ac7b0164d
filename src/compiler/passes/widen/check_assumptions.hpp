#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

/// Emits scalar code that tells whether all of the analysis's assumptions hold for the gang. `gangFunction` has the
/// item function's parameters, with the ids of the gang's first item.
llvm::Value* checkAssumptions(const ShapeAnalysis& shapes, llvm::Function& gangFunction, llvm::IRBuilder<>& builder);

}  // namespace lockstep
