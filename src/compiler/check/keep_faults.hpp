// LLVM takes a faulty access for one that never runs. Until the guards stand, it is kept from acting on that.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class GlobalVariable;
class Module;
}  // namespace llvm

namespace lockstep {

class LlvmPasses;
struct MemoryAccess;

/// Whether the access is at a constant place in a private variable, inside it and aligned.
bool staysInPrivateVariable(const MemoryAccess& access);

/// Puts private variables into registers, except those with an access that may be faulty. Leaves every other access
/// where it is and under the conditions that it has, even one through a null pointer or one that was never set.
void promoteKeepingFaults(llvm::Function& function, LlvmPasses& passes);

/// While this lives, reads of the module's constants are not folded, as inlining would do to one beyond the end too.
class OpaqueConstants {
 public:
  explicit OpaqueConstants(llvm::Module& module);
  ~OpaqueConstants();
  OpaqueConstants(const OpaqueConstants&) = delete;
  OpaqueConstants& operator=(const OpaqueConstants&) = delete;

 private:
  llvm::SmallVector<llvm::GlobalVariable*> constants_;
};

}  // namespace lockstep
