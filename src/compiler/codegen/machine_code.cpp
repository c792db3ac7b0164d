#include "compiler/codegen/machine_code.hpp"

#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/OptBisect.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>
#include <llvm/TargetParser/Host.h>
#include <llvm/TargetParser/SubtargetFeature.h>

#include <map>

#include "compiler/build_error.hpp"
#include "compiler/frontend/bitcode.hpp"
#include "compiler/targets/nvptx/ptx_target.hpp"

using namespace llvm;

namespace lockstep {
namespace {

constexpr const char* kGenericCpu = "generic";

const Target& hostTarget(const Triple& triple) {
  InitializeNativeTarget();
  InitializeNativeTargetAsmPrinter();
  std::string error;
  const Target* target = TargetRegistry::lookupTarget(triple, error);
  if (target == nullptr) throw BuildError(error);
  return *target;
}

std::string hostFeatures() {
  SubtargetFeatures features;
  for (const auto& [name, present] : sys::getHostCPUFeatures()) features.AddFeature(name, present);
  return features.getString();
}

/// Clang gives `long long`, and so a literal such as 10ULL, 128 bits. Without this, dividing or converting one calls
/// the C runtime. LLD resets LLVM's options whenever it runs.
void expandWideIntegersInline() {
  for (const char* name : {"expand-div-rem-bits", "expand-fp-convert-bits"}) {
    cl::getRegisteredOptions().lookup(name)->addOccurrence(0, name, "64");
  }
}

template <class AnyTarget>
Machine& keptMachine(const AnyTarget& target, CodeGenOptLevel level) {
  static std::map<AnyTarget, Machine> machines;
  Machine& found = machines.try_emplace(target, target).first->second;
  found.machine().setOptLevel(level);
  return found;
}

/// NVPTX's straight-line strength reduction takes time quadratic in a block's length, and finds little once strides are
/// constants.
struct SkipStrengthReduction final : OptPassGate {
  bool shouldRunPass(StringRef name, StringRef /*unit*/) const override { return name != "slsr"; }
  bool isEnabled() const override { return true; }
};

}  // namespace

Machine::Machine(const CpuTarget& cpu) {
  const Triple triple(sys::getProcessTriple());
  const Target& target = hostTarget(triple);
  const std::unique_ptr<MCSubtargetInfo> processors(target.createMCSubtargetInfo(triple, "", ""));
  const bool known = processors->isCPUStringValid(cpu.name);

  std::string name = cpu.name;
  std::string features = cpu.features;
  if (!features.empty()) {
    // A processor's name would bring its own features.
    if (known) tuning_ = name;
    name = kGenericCpu;
  } else if (!known) {
    name = sys::getHostCPUName();
    features = hostFeatures();
  }
  // A gang keeps the widest vectors busy, which pays even where they lower the clock.
  if (triple.isX86()) features += ",-prefer-256-bit";

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  machine_.reset(target.createTargetMachine(triple, name, features, options, Reloc::PIC_));
}

Machine::Machine(const GpuTarget& gpu) : machine_(makePtxMachine(gpu)) {}

Machine::~Machine() = default;

Machine& Machine::get(const CpuTarget& cpu, CodeGenOptLevel level) {
  return keptMachine(cpu, level);
}

Machine& Machine::get(const GpuTarget& gpu, CodeGenOptLevel level) {
  return keptMachine(gpu, level);
}

std::string Machine::emit(Module& module, CodeGenFileType type) const {
  if (!tuning_.empty()) {
    for (Function& function : module) function.addFnAttr("tune-cpu", tuning_);
  }
  expandWideIntegersInline();
  SmallVector<char, 0> bytes;
  raw_svector_ostream stream(bytes);
  static SkipStrengthReduction gate;
  module.getContext().setOptPassGate(gate);
  legacy::PassManager passes;
  machine_->addPassesToEmitFile(passes, stream, nullptr, type);
  throwingLlvmErrors(module.getContext(), [&] { passes.run(module); });
  return {bytes.begin(), bytes.end()};
}

}  // namespace lockstep
