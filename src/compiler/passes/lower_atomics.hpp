#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace llvm {
class Loop;
}

namespace lockstep {

/// Moves each compare-and-swap retry loop into a function, which a gang calls for one item at a time. In lockstep, all
/// items but one would fail each round.
void outlineRetryLoops(llvm::Function& item, LlvmPasses& passes);

/// Whether a loop may wait for another work-item, as one that takes a lock does. In a gang it would wait for ever.
bool mayWaitForOtherItems(llvm::Function& item);

/// Whether the loop may wait for another work-item in the one way that the standard defines: through an atomic.
bool spinsOnAtomic(const llvm::Loop& loop);

/// One thread runs a whole group, so atomics on local memory need no lock.
/// Runs after widening, which has to keep the items' updates apart.
void lowerLocalAtomics(llvm::Function& function);

}  // namespace lockstep
