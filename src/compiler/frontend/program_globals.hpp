#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace llvm {
class GlobalValue;
class Module;
class Value;
}  // namespace llvm

namespace lockstep {

bool isMutableProgramVariable(const llvm::GlobalValue* value);

/// Moves the mutable program-scope variables out of the code, since all variants of all kernels share them.
/// Constants that point to them, or that they start out pointing to, move too.
/// Leaves: each as an offset from LaunchHeader::programGlobals, and their first values stored at the start of
/// kInitializerKernel.
/// Returns their total size, and changes nothing if that is zero. Throws BuildError if one exceeds `maxVariableBytes`.
uint64_t moveProgramGlobals(llvm::Module& module, uint64_t maxVariableBytes);

struct MovedVariable {
  std::string symbol;
  uint64_t offset = 0;
  uint64_t size = 0;
};

/// The variable whose address is computed from `base`, if that is a read of LaunchHeader::programGlobals as
/// moveProgramGlobals has left it.
std::optional<MovedVariable> movedVariable(const llvm::Value& base);

}  // namespace lockstep
