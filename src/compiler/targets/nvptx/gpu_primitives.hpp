#pragma once

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep {

/// Folds the constants of the target, and decides which divisions are approximate. It runs before any optimization, so
/// that every variant of a kernel rounds alike.
void foldGpuConstants(llvm::Function& function, unsigned architecture);

/// Lowers barriers, sub-group primitives, approximations, address space tests, atomics and fences for NVPTX.
/// Needs:  spir64's address spaces.
/// Leaves: the fences that only bind the compiler, which have to go before code generation.
void lowerGpuPrimitives(llvm::Module& module);

}  // namespace lockstep
