#pragma once

#include "protocol/gpu_variant.hpp"
#include "protocol/kernel_info.hpp"

namespace llvm {
class Module;
class TargetMachine;
}  // namespace llvm

namespace lockstep {

/// Turns a kernel into an optimized PTX entry for `machine`, ready for code generation.
/// Needs:  what lowerForCpu needs, but inline PTX is allowed.
/// Leaves: a module for `machine` whose only entry is gpuEntryName(kernel.name).
VariantTraits lowerForGpu(llvm::Module& module, const KernelInfo& kernel, const CodeSpec& spec,
                          llvm::TargetMachine& machine, bool optimize);

}  // namespace lockstep
