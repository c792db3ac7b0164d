#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// What each copy of a barrier adds to the code.
enum class BarrierCost : bool { Region, Instruction };

/// Unrolls loops with a known trip count completely, innermost first, where the result is small or the loop's counter
/// indexes a private array or a constant table, which then turn into values. Returns whether any was.
bool unrollShortLoops(llvm::Function& item, LlvmPasses& passes, BarrierCost barriers = BarrierCost::Region);

/// Unrolls each loop of one block that reads memory until about `loads` loads are in flight together.
bool unrollStreams(llvm::Function& item, LlvmPasses& passes, unsigned loads);

/// Unrolls loops in which each work-item walks along a row of its own, so that the steps form records: a gang then
/// loads blocks and transposes them instead of gathering. Returns whether any was.
bool unrollRowWalks(llvm::Function& item, LlvmPasses& passes, unsigned lanes);

}  // namespace lockstep
