#pragma once

#include "protocol/kernel_info.hpp"
#include "protocol/messages.hpp"

namespace llvm {
class Module;
class Value;
}  // namespace llvm

namespace lockstep {

/// Clang gives the body of a kernel a function of its own, so that other kernels can call it.
inline constexpr const char* kKernelBodyPrefix = "__clang_ocl_kern_imp_";

/// Turns a linked program into an executable one, and describes it. Whatever could keep one of its kernels from
/// being compiled later is a BuildError now: an undefined symbol, recursion, or too much memory.
/// Leaves: only kernels exported, nothing that they do not reach, no printf call and no mutable variable.
ProgramInfo makeExecutable(llvm::Module& module, const DeviceDialect& dialect);

/// Whether a function of an executable is the library's. The program's own may have mangled names too.
bool isBuiltin(const llvm::Value& function);

/// The name that a function or variable has in the source, in quotes.
std::string quotedName(const llvm::Value& value);

/// Throws BuildError if the module has any.
void refuseInlineAssembly(const llvm::Module& module);

}  // namespace lockstep
