#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// Moves each compare-and-swap retry loop into a function, which a gang calls for one item at a time. In lockstep, all
/// items but one would fail each round.
void outlineRetryLoops(llvm::Function& item, LlvmPasses& passes);

/// One thread runs a whole group, so atomics on local memory need no lock.
/// Runs after widening, which has to keep the items' updates apart.
void lowerLocalAtomics(llvm::Function& function);

}  // namespace lockstep
