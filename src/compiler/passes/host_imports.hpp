// A host import is a function of the runtime's that a variant on the CPU calls. See hostImportSlot.
#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>
#include <vector>

namespace llvm {
class Function;
class Module;
class Value;
}  // namespace llvm

namespace lockstep {

class LlvmPasses;

enum class ImportKind : bool {
  Constant,  ///< its result depends on nothing that changes while an entry point runs
  Stateful,  ///< may do anything to the memory that it can reach, and need not return
};

/// An attribute of a kernel whose work-items run one at a time, in order, group after group.
inline constexpr llvm::StringLiteral kInOrderAttribute = "lockstep-in-order";
/// An attribute of a kernel that pollForStop is run on.
inline constexpr llvm::StringLiteral kStoppableAttribute = "lockstep-stoppable";

/// `declaration` takes and returns only pointers, floats, and integers of 32 or 64 bits.
void markHostImport(llvm::Function& declaration, ImportKind kind);
bool isHostImport(const llvm::Value& value);
bool isStatefulImport(const llvm::Value& value);
bool callsHostImport(const llvm::Function& function);

/// Has each loop that may run for long read the flag of __kernel_stop_flag, and call __kernel_stop once it is set.
/// Runs after all optimization, which the reads would hinder.
void pollForStop(llvm::Function& function, LlvmPasses& passes);

/// Makes each call to a host import go through an exported pointer. Returns the names of those that are called.
std::vector<std::string> lowerHostImports(llvm::Module& module);

}  // namespace lockstep
