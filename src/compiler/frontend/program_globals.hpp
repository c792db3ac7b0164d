#pragma once

#include <cstdint>

namespace llvm {
class GlobalValue;
class Module;
}  // namespace llvm

namespace lockstep {

bool isMutableProgramVariable(const llvm::GlobalValue* value);

/// Moves the mutable program-scope variables out of the code, since all variants of all kernels share them.
/// Constants that point to them, or that they start out pointing to, move too.
/// Leaves: each as an offset from LaunchHeader::programGlobals, and the kernel globalsInitializerKernel().
/// Returns their total size, and changes nothing if that is zero. Throws BuildError if one exceeds `maxVariableBytes`.
uint64_t moveProgramGlobals(llvm::Module& module, uint64_t maxVariableBytes);

}  // namespace lockstep
