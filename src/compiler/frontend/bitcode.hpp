#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace llvm {
class LLVMContext;
class Module;
}  // namespace llvm

namespace lockstep {

std::string writeBitcode(const llvm::Module& module);

/// Reads a function's body only when it is linked, so `bitcode` must outlive the module. Throws BuildError.
std::unique_ptr<llvm::Module> openBitcode(std::string_view bitcode, llvm::LLVMContext& context);

enum class LinkScope : bool { Everything, OnlyNeeded };

/// Moves definitions from `source` into `destination`. Throws BuildError.
void linkInto(llvm::Module& destination, std::unique_ptr<llvm::Module> source, LinkScope scope);

/// Throws BuildError with the errors that LLVM reported in `context` while `step` ran.
void throwingLlvmErrors(llvm::LLVMContext& context, const std::function<void()>& step);

}  // namespace lockstep
