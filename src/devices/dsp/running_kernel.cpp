#include "devices/dsp/running_kernel.hpp"

#include "devices/cpu/kernel_call.hpp"
#include "devices/dsp/misuse.hpp"

namespace lockstep {
namespace {

constinit thread_local RunningKernel* running = nullptr;

Error timeout() {
  return {CL_ERROR_KERNEL_TIMEOUT_TI, "its time has run out"};
}

}  // namespace

RunningKernel& RunningKernel::current() {
  return *running;
}

RunningKernel::RunningKernel(Chip& chip, Core& core, const KernelSource& source, const Launch& launch,
                             const CpuVariant& variant)
    : chip_(chip),
      core_(core),
      source_(source),
      launch_(launch),
      entry_(variant.entry),
      arenaBytes_(arenaBytes(variant.traits, launch.header())),
      block_(launch.block) {
  core.memory.beginKernel(source.info.staticLocalBytes + launch.header().dynamicLocalBytes);
  if (source.info.usesPrintf) copyBlockForPrintf();
  if (launch.check == nullptr) return;
  checks_ = std::make_unique<CoreChecks>(chip, core, *launch.check, variant.traits.check, block_);
  block_ = checks_->block();
}

void RunningKernel::copyBlockForPrintf() {
  blockStorage_.resize(source_.info.launchBlockSize + kMaxTypeAlignment);
  std::byte* copy = alignedForAnyType(blockStorage_.data());
  std::memcpy(copy, launch_.block, source_.info.launchBlockSize);
  reinterpret_cast<LaunchHeader*>(copy)->printfBuffer = reinterpret_cast<uintptr_t>(core_.output.buffer());
  block_ = copy;
}

void RunningKernel::run(const Box& box) {
  running = this;
  callKernel(enter, block_, arenaBytes_, box);
  flushOutput();
  if (!failure_ && isStopped()) failure_ = timeout();
  if (!failure_) return;
  const bool isMisuse = failure_->code() == kMisuse;
  const std::string place = "kernel '" + source_.info.name + "' on core " + std::to_string(core_.number);
  throw Error(failure_->code(),
              place + (isMisuse ? " misused " + std::string(failedService_) : "") + ": " + failure_->what(),
              isMisuse ? Error::Volume::Loud : Error::Volume::Quiet);
}

// The jump stays on the kernel's stack, so that callKernel returns as usual and restores its thread's state.
void RunningKernel::enter(const void* launchBlock, void* arena, const Box* box) {
  if (setjmp(running->exit_) == 0) running->entry_(launchBlock, arena, box);
}

void RunningKernel::throwIfStopped() const {
  if (isStopped()) throw timeout();
}

void RunningKernel::noteFailure(std::string_view service) noexcept {
  failure_ = currentError();
  constexpr std::string_view kBehindMacro = "__ocl_";
  failedService_ = service.substr(service.starts_with(kBehindMacro) ? kBehindMacro.size() : 0);
}

void RunningKernel::leave() {
  std::longjmp(exit_, 1);
}

}  // namespace lockstep
