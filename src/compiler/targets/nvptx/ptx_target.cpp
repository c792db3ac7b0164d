#include "compiler/targets/nvptx/ptx_target.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/Function.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/Target/TargetMachine.h>

#include "compiler/build_error.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr unsigned kOldestArchitecture = 50;
/// Architectures before this one would get, by default, a version of PTX that lacks what kernels may need.
constexpr unsigned kFirstWithRecentPtx = 86;
constexpr unsigned kRecentPtx = 71;

/// The number in a name such as sm_90 or ptx84; 0 if the name has another form.
unsigned numberAfter(StringRef prefix, StringRef name) {
  unsigned number = 0;
  return name.consume_front(prefix) && !name.getAsInteger(10, number) ? number : 0;
}

template <class Entry>
unsigned highestUpTo(unsigned limit, StringRef prefix, ArrayRef<Entry> table) {
  unsigned highest = 0;
  for (const Entry& entry : table) {
    const unsigned number = numberAfter(prefix, entry.Key);
    if (number <= limit) highest = std::max(highest, number);
  }
  return highest;
}

const Target& ptxTarget(const Triple& triple) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  std::string error;
  return *TargetRegistry::lookupTarget(triple, error);
}

}  // namespace

std::unique_ptr<TargetMachine> makePtxMachine(const GpuTarget& gpu) {
  const Triple triple("nvptx64-nvidia-cuda");
  const Target& target = ptxTarget(triple);
  const std::unique_ptr<MCSubtargetInfo> known(target.createMCSubtargetInfo(triple, "", ""));
  const unsigned architecture =
      highestUpTo(numberAfter("sm_", gpu.architecture), "sm_", known->getAllProcessorDescriptions());
  if (architecture < kOldestArchitecture) {
    throw BuildError("'" + gpu.architecture + "' is not a GPU architecture from sm_" +
                     std::to_string(kOldestArchitecture) + " on");
  }
  // The driver's newest version lets inline PTX use every instruction that the driver knows.
  unsigned version = highestUpTo(gpu.maxPtxVersion, "ptx", known->getAllProcessorFeatures());
  if (version == 0 && architecture < kFirstWithRecentPtx) version = kRecentPtx;

  TargetOptions options;
  options.AllowFPOpFusion = FPOpFusion::Standard;
  return std::unique_ptr<TargetMachine>(target.createTargetMachine(
      triple, "sm_" + std::to_string(architecture), version == 0 ? "" : "+ptx" + std::to_string(version), options, {}));
}

unsigned architectureOf(const TargetMachine& machine) {
  return numberAfter("sm_", machine.getTargetCPU());
}

void limitRegisters(Function& entry, uint64_t registers) {
  constexpr uint64_t kRegistersPerBlock = 65536;
  // Registers are handed out to four warps at a time, in eights.
  constexpr uint64_t kThreadStep = uint64_t{4} * kGpuSubGroupSize;
  constexpr uint64_t kRegisterStep = 8;
  constexpr uint64_t kMostRegisters = 255;
  uint64_t threads = kMaxGpuGroupSize;
  for (const char* bound : {"nvvm.maxntid", "nvvm.reqntid"}) {
    if (!entry.hasFnAttribute(bound)) continue;
    threads = 1;
    for (const StringRef size : split(entry.getFnAttribute(bound).getValueAsString(), ','))
      threads *= numberAfter("", size);
  }
  if (registers == 0 || registers > kMostRegisters) return;
  if (alignTo(registers, kRegisterStep) * alignTo(threads, kThreadStep) > kRegistersPerBlock) return;
  entry.addFnAttr("nvvm.maxnreg", std::to_string(registers));
}

}  // namespace lockstep
