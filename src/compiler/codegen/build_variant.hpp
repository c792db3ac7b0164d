#pragma once

#include <functional>

#include "protocol/messages.hpp"
#include "protocol/program_binary.hpp"

namespace llvm {
class Module;
}

namespace lockstep {

class Machine;

/// The steps from a program binary to a shared object, in their order. PTX is not linked.
enum class VariantPhase : uint8_t { Target, Load, Builtins, Lowering, CodeGeneration, Linking };

/// Called as each phase ends.
using VariantObserver = std::function<void(VariantPhase, const llvm::Module&, const Machine&)>;

/// Throws BuildError.
ProgramBinary readExecutable(std::string_view binary);

/// Finds the initializer of program-scope variables too. Throws BuildError.
KernelInfo findKernel(const ProgramInfo& program, const std::string& name);

CpuVariantReply answer(const CpuVariantRequest& request, const VariantObserver& observer = nullptr);
GpuVariantReply answer(const GpuVariantRequest& request, const VariantObserver& observer = nullptr);

}  // namespace lockstep
