#pragma once

#include "protocol/kernel_info.hpp"

namespace llvm {
class Argument;
class Function;
}  // namespace llvm

namespace lockstep {

bool isKernel(const llvm::Function& function);
bool isImage(const llvm::Argument& kernelArgument);

/// A kernel's name, attributes and arguments, with their slots in the launch block.
/// Throws BuildError for a kind of argument that no device supports.
KernelInfo describeSignature(const llvm::Function& kernel);

}  // namespace lockstep
