#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// Unrolls loops with a known trip count completely, innermost first, where the result is small or the loop's counter
/// indexes a private array or a constant table, which then turn into values. Returns whether any was.
bool unrollShortLoops(llvm::Function& item, LlvmPasses& passes);

/// Unrolls each loop of one block that reads global memory by up to `steps`, so that its loads are in flight together.
bool unrollStreams(llvm::Function& item, LlvmPasses& passes, unsigned steps);

/// Unrolls loops in which each work-item walks along a row of its own, so that the steps form records: a gang then
/// loads blocks and transposes them instead of gathering. Returns whether any was.
bool unrollRowWalks(llvm::Function& item, LlvmPasses& passes, unsigned lanes);

}  // namespace lockstep
