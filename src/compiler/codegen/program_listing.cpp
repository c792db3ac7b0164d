#include "compiler/codegen/program_listing.hpp"

#include <llvm/IR/Module.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/build_error.hpp"
#include "compiler/codegen/build_variant.hpp"
#include "compiler/codegen/machine_code.hpp"
#include "compiler/codegen/variant_listing.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "protocol/program_binary.hpp"

namespace lockstep {
namespace {

template <class AnyRequest, class AnyTarget>
std::string listKernels(const std::string& binary, const AnyTarget& target, Listing kind) {
  const Machine& machine = Machine::get(target, llvm::CodeGenOptLevel::Default);
  llvm::LLVMContext context;
  llvm::Module all("program", context);
  all.setTargetTriple(machine.machine().getTargetTriple());
  all.setDataLayout(machine.machine().createDataLayout());
  const auto collect = [&](VariantPhase phase, const llvm::Module& module, const Machine& /*machine*/) {
    if (phase != VariantPhase::Lowering) return;
    const std::string bitcode = writeBitcode(module);
    linkInto(all, openBitcode(bitcode, context), LinkScope::Everything);
  };
  const ProgramInfo program = readExecutable(binary).info;
  for (const KernelInfo& kernel : program.kernels) {
    const auto [code, traits, log] = answer(AnyRequest{binary, kernel.name, {.tier = Tier::Tuned}, target}, collect);
    if (code.empty()) throw BuildError("kernel '" + kernel.name + "' cannot be built:\n" + log);
  }
  return kind == Listing::Ir ? irListing(all) : machine.emit(all, llvm::CodeGenFileType::AssemblyFile);
}

}  // namespace

std::string listProgram(const std::string& binary, const CpuTarget& cpu, Listing kind) {
  return listKernels<CpuVariantRequest>(binary, cpu, kind);
}

std::string listProgram(const std::string& binary, const GpuTarget& gpu, Listing kind) {
  return listKernels<GpuVariantRequest>(binary, gpu, kind);
}

}  // namespace lockstep
