#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// Splits `floatN` and the like into components, so that each becomes a vector across work-items.
void splitVectors(llvm::Function& item, LlvmPasses& passes);

/// Whether most of the work is on vectors wide enough to fill much of a register as they are.
bool isHandVectorized(llvm::Function& item, unsigned registerBytes);

/// Replaces copies and fills of known size with loads and stores, which a gang can do together.
void expandMemoryIntrinsics(llvm::Function& item);

}  // namespace lockstep
