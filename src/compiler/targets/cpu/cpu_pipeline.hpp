#pragma once

#include "protocol/cpu_variant.hpp"
#include "protocol/kernel_info.hpp"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace lockstep {

/// Turns a kernel into an optimized CpuEntry for `machine`, ready for code generation.
/// Needs:  a spir64 module that defines the kernel and all it calls, with no recursion. Only LLVM's intrinsics, host
///         imports and the primitives of builtins/primitives.h are left undefined. Images, samplers and events have
///         plain types: an image is a `ptr addrspace(2)` to its ImageDescriptor, and a sampler is a `ptr addrspace(2)`
///         whose address is the sampler's bits. No global variable in the global address space is mutable.
/// Leaves: a module for `machine` that exports cpuEntryName(kernel.name) and the slots of its host imports.
/// `optimize` is false under -cl-opt-disable.
VariantTraits lowerForCpu(llvm::Module& module, const KernelInfo& kernel, const CodeSpec& spec,
                          llvm::TargetMachine& machine, bool optimize);

}  // namespace lockstep
