#include "core/device_program.hpp"

#include <array>

namespace lockstep {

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
  if (info().globalVariableBytes == 0) return nullptr;
  const std::scoped_lock lock(mutex_);
  if (!globals_) {
    auto globals = std::make_unique<Globals>();
    globals->memory = device_.memory().allocate(info().globalVariableBytes);
    globals->header = {.globalSize = {1, 1, 1},
                       .localSize = {1, 1, 1},
                       .groupCount = {1, 1, 1},
                       .programGlobals = reinterpret_cast<uintptr_t>(globals->memory->address()),
                       .workDim = 1};
    const CodegenOverride runsOnce{.tier = Tier::Quick, .cpu = codegen_.cpu};
    globals->initializer = device_.loadKernel({executable_, globalsInitializerKernel(), runsOnce});
    globals->initialization = &globals->initializer->prepare(globals->launch());
    globals_ = std::move(globals);
  }
  return globals_->memory->address();
}

void DeviceProgram::initializeGlobals(Stream& stream) {
  if (!hasUninitializedGlobals_) return;
  const std::scoped_lock lock(mutex_);
  if (!hasUninitializedGlobals_) return;
  const Pitched variables{.address = globals_->memory->address(), .isOnDevice = true};
  stream.fill(variables, {info().globalVariableBytes, 1, 1}, std::array{std::byte{0}});
  globals_->initialization->run(stream, globals_->launch());
  stream.drain();  // other queues may use them next
  hasUninitializedGlobals_ = false;
}

}  // namespace lockstep
