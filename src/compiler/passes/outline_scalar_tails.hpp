#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// In code that keeps its own vectors, moves into a function each long, branchy stretch that follows a loop body's last
/// vector operation, such as a test of each component. A gang then interleaves the vector work and calls the rest for
/// one item at a time, where masks would gain nothing and multiply the code.
void outlineScalarTails(llvm::Function& item, LlvmPasses& passes);

}  // namespace lockstep
