#include "compiler/codegen/build_variant.hpp"

#include <llvm/IR/Module.h>

#include "compiler/build_error.hpp"
#include "compiler/codegen/debugger_info.hpp"
#include "compiler/codegen/machine_code.hpp"
#include "compiler/codegen/shared_object.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/frontend/build_program.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/library/builtin_library.hpp"
#include "compiler/targets/cpu/cpu_pipeline.hpp"
#include "compiler/targets/nvptx/gpu_pipeline.hpp"
#include "compiler/targets/nvptx/ptx_target.hpp"
#include "protocol/program_binary.hpp"

namespace lockstep {
namespace {

/// Reads only what the kernel reaches.
void loadKernel(llvm::Module& module, const ProgramBinary& program, const std::string& name) {
  auto source = openBitcode(program.bitcode, module.getContext());
  module.getOrInsertFunction(name, source->getFunction(name)->getFunctionType());
  linkInto(module, std::move(source), LinkScope::OnlyNeeded);
}

llvm::CodeGenOptLevel codeGenLevel(const ProgramBinary& program, Tier tier) {
  return program.optimize && tier == Tier::Tuned ? llvm::CodeGenOptLevel::Default : llvm::CodeGenOptLevel::Less;
}

/// The steps that all targets share. Once constructed, it holds the kernel with its built-ins.
struct VariantBuild {
  template <class AnyRequest, class AnyTarget>
  VariantBuild(const AnyRequest& request, const AnyTarget& target, const VariantObserver& observer)
      : observer(observer),
        program(readExecutable(request.binary)),
        kernel(findKernel(program.info, request.kernel)),
        machine(Machine::get(target, codeGenLevel(program, request.spec.tier))),
        module(kernel.name, context) {
    // The checker's reports name private variables.
    context.setDiscardValueNames(!observer && request.spec.checks == 0);
    finished(VariantPhase::Target);
    loadKernel(module, program, kernel.name);
    finished(VariantPhase::Load);
    linkBuiltins(module);
    finished(VariantPhase::Builtins);
  }

  void finished(VariantPhase phase) const {
    if (observer) observer(phase, module, machine);
  }

  std::string emit(llvm::CodeGenFileType type, const std::string& sourceFolder = "") {
    finishDebugInfo(module, sourceFolder);
    finished(VariantPhase::Lowering);
    std::string code = machine.emit(module, type);
    finished(VariantPhase::CodeGeneration);
    return code;
  }

  const VariantObserver& observer;
  ProgramBinary program;
  KernelInfo kernel;
  const Machine& machine;
  llvm::LLVMContext context;
  llvm::Module module;
};

}  // namespace

ProgramBinary readExecutable(std::string_view binary) {
  auto program = readProgramBinary(binary);
  if (!program) throw BuildError("the program binary is damaged");
  return std::move(*program);
}

KernelInfo findKernel(const ProgramInfo& program, const std::string& name) {
  const auto kernel = std::ranges::find(program.kernels, name, &KernelInfo::name);
  if (kernel != program.kernels.end()) return *kernel;
  if (program.initializer && name == program.initializer->name) return *program.initializer;
  if (program.finalizer && name == program.finalizer->name) return *program.finalizer;
  throw BuildError("the program has no kernel '" + name + "'");
}

CpuVariantReply answer(const CpuVariantRequest& request, const VariantObserver& observer) {
  return replyOrLog<CpuVariantReply>([&](CpuVariantReply& reply) {
    VariantBuild build(request, request.cpu, observer);
    // The binary may have been built for a GPU.
    refuseInlineAssembly(build.module);
    reply.traits =
        lowerForCpu(build.module, build.kernel, request.spec, build.machine.machine(), build.program.optimize);
    reply.sharedObject = linkSharedObject(build.emit(llvm::CodeGenFileType::ObjectFile, request.sourceFolder));
    build.finished(VariantPhase::Linking);
  });
}

GpuVariantReply answer(const GpuVariantRequest& request, const VariantObserver& observer) {
  return replyOrLog<GpuVariantReply>([&](GpuVariantReply& reply) {
    VariantBuild build(request, request.gpu, observer);
    const uint64_t registers =
        build.module.getFunction(build.kernel.name)->getFnAttributeAsParsedInteger(kMaxRegistersAttribute);
    reply.traits =
        lowerForGpu(build.module, build.kernel, request.spec, build.machine.machine(), build.program.optimize);
    limitRegisters(*build.module.getFunction(gpuEntryName(build.kernel.name)), registers);
    reply.ptx = build.emit(llvm::CodeGenFileType::AssemblyFile);
  });
}

}  // namespace lockstep
