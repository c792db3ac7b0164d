#pragma once

#include <llvm/ADT/SetVector.h>

#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

/// The values that one barrier's continuation needs.
struct LiveValues {
  llvm::SetVector<llvm::Instruction*> saved;
  llvm::SetVector<llvm::Instruction*> recomputed;  ///< from the saved ones, parameters and constants
};

/// For each of `resumes`, blocks that begin just after a barrier. `shapes` is over the whole work-group.
std::vector<LiveValues> findLiveValues(const ShapeAnalysis& shapes, llvm::ArrayRef<llvm::BasicBlock*> resumes);

}  // namespace lockstep
