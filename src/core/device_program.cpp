#include "core/device_program.hpp"

#include <array>

#include "core/printing_launch.hpp"

namespace lockstep {
namespace {

/// A kernel without arguments that runs once, as a single work-item.
class LoneItem {
 public:
  LoneItem(Device& device, const KernelSource& source, Address globals)
      : header_{.globalSize = {1, 1, 1},
                .localSize = {1, 1, 1},
                .groupCount = {1, 1, 1},
                .programGlobals = reinterpret_cast<uintptr_t>(globals),
                .workDim = 1},
        prints_(source.info.usesPrintf),
        kernel_(device.loadKernel(source)),
        code_(kernel_->prepare(launch())) {}

  /// Returns when it is done, so that other queues may follow.
  void run(Stream& stream, const ProgramInfo& program) {
    const auto runCode = [&] { code_.run(stream, launch()); };
    prints_ ? runAndPrint(stream, header_, program.printfFormats, runCode) : runCode();
    stream.drain();
  }

 private:
  Launch launch() const { return {reinterpret_cast<const std::byte*>(&header_), kNarrowIds}; }

  alignas(kMaxTypeAlignment) LaunchHeader header_;
  bool prints_;
  std::unique_ptr<DeviceKernel> kernel_;
  KernelCode& code_;
};

/// A constructor may have nothing to store.
uint64_t globalsBytes(const ProgramInfo& program) {
  return std::max<uint64_t>(program.globalVariableBytes, 1);
}

}  // namespace

struct DeviceProgram::Globals {
  std::unique_ptr<Allocation> memory;
  std::optional<LoneItem> initializer;
  std::optional<LoneItem> finalizer;
};

std::shared_ptr<const LoadedBinary> LoadedBinary::read(std::string bytes) {
  auto binary = readProgramBinary(bytes);
  if (!binary) return nullptr;
  const Hash hash = hashOf(bytes);
  return std::make_shared<LoadedBinary>(std::move(bytes), hash, binary->type, binary->optimize, binary->needsDsp,
                                        std::move(binary->info));
}

DeviceProgram::DeviceProgram(Device& device, std::shared_ptr<const LoadedBinary> executable, CodegenOverride codegen)
    : device_(device.root()),
      executable_(std::move(executable)),
      codegen_(std::move(codegen)),
      kernels_(info().kernels.size()) {}

DeviceProgram::~DeviceProgram() {
  if (hasUninitializedGlobals_ || !globals_ || !globals_->finalizer) return;
  try {
    globals_->finalizer->run(*device_.createStream(), info());
  } catch (const std::exception&) {
    return;  // The device has failed, and no call is left to report that.
  }
}

DeviceKernel& DeviceProgram::kernel(size_t index) {
  const std::scoped_lock lock(mutex_);
  if (!kernels_[index]) {
    KernelSource source{executable_, info().kernels[index], codegen_};
    source.record = profile::addKernel(device_, source);
    kernels_[index] = device_.loadKernel(source);
    kernels_[index]->profileId = profile::idOf(source.record);
  }
  return *kernels_[index];
}

Address DeviceProgram::prepareGlobals() {
  if (!info().initializer) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (!globals_) {
    auto globals = std::make_unique<Globals>();
    globals->memory = device_.memory().allocate(globalsBytes(info()));
    const auto load = [&](std::optional<LoneItem>& item, const KernelInfo& kernel) {
      const CodegenOverride runsOnce{.tier = Tier::Quick, .cpu = codegen_.cpu};
      item.emplace(device_, KernelSource{executable_, kernel, runsOnce}, globals->memory->address());
    };
    load(globals->initializer, *info().initializer);
    if (info().finalizer) load(globals->finalizer, *info().finalizer);
    globals_ = std::move(globals);
  }
  return globals_->memory->address();
}

void DeviceProgram::initializeGlobals(Stream& stream) {
  if (!hasUninitializedGlobals_) return;
  const std::scoped_lock lock(mutex_);
  if (!hasUninitializedGlobals_) return;
  const Pitched variables{.address = globals_->memory->address(), .isOnDevice = true};
  stream.fill(variables, {globalsBytes(info()), 1, 1}, std::array{std::byte{0}});
  globals_->initializer->run(stream, info());
  hasUninitializedGlobals_ = false;
}

}  // namespace lockstep
