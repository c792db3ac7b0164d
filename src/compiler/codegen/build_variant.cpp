#include "compiler/codegen/build_variant.hpp"

#include <llvm/IR/Module.h>

#include "compiler/build_error.hpp"
#include "compiler/codegen/machine_code.hpp"
#include "compiler/codegen/shared_object.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/library/builtin_library.hpp"
#include "compiler/targets/cpu/cpu_pipeline.hpp"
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

}  // namespace

KernelInfo findKernel(const ProgramInfo& program, const std::string& name) {
  const auto kernel = std::ranges::find(program.kernels, name, &KernelInfo::name);
  if (kernel != program.kernels.end()) return *kernel;
  if (program.globalVariableBytes != 0 && name == globalsInitializerKernel().name) return globalsInitializerKernel();
  throw BuildError("the program has no kernel '" + name + "'");
}

CpuVariantReply answer(const CpuVariantRequest& request, const VariantObserver& observer) {
  return replyOrLog<CpuVariantReply>([&](CpuVariantReply& reply) {
    const auto program = readProgramBinary(request.binary);
    if (!program) throw BuildError("the program binary is damaged");
    const KernelInfo kernel = findKernel(program->info, request.kernel);
    const CpuMachine& cpu = CpuMachine::get(request.cpu, codeGenLevel(*program, request.spec.tier));

    llvm::LLVMContext context;
    context.setDiscardValueNames(!observer);
    llvm::Module module(kernel.name, context);
    const auto finished = [&](VariantPhase phase) {
      if (observer) observer(phase, module, cpu);
    };
    finished(VariantPhase::Target);
    loadKernel(module, *program, kernel.name);
    finished(VariantPhase::Load);
    linkBuiltins(module);
    finished(VariantPhase::Builtins);
    reply.traits = lowerForCpu(module, kernel, request.spec, cpu.machine(), program->optimize);
    finished(VariantPhase::Lowering);
    const std::string object = cpu.emit(module, llvm::CodeGenFileType::ObjectFile);
    finished(VariantPhase::CodeGeneration);
    reply.sharedObject = linkSharedObject(object);
    finished(VariantPhase::Linking);
  });
}

GpuVariantReply answer(const GpuVariantRequest& /*request*/) {
  return {.log = "error: this compiler has no back end for GPUs\n"};
}

}  // namespace lockstep
