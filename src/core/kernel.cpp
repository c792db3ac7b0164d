#include "core/kernel.hpp"

#include <algorithm>
#include <cstring>

namespace lockstep {
namespace {

/// Far beyond any device's local memory, and small enough to add up.
constexpr uint64_t kAbsurdLocalBytes = uint64_t{1} << 48;

bool haveSameSignature(const KernelInfo& a, const KernelInfo& b) {
  return std::ranges::equal(a.args, b.args, [](const ArgInfo& x, const ArgInfo& y) {
    return x.kind == y.kind && x.offset == y.offset && x.size == y.size && x.typeName == y.typeName;
  });
}

}  // namespace

Kernel::Kernel(Program& program, std::string_view name) : attachment_(program) {
  bool isOnAllDevices = true;
  for (const Ref<Device>& device : program.devices()) {
    const Program::Build build = program.buildOn(*device);
    const std::shared_ptr<DeviceProgram>& executable = build.executable;
    if (!executable) continue;
    const std::vector<KernelInfo>& kernels = executable->info().kernels;
    const auto found = std::ranges::find(kernels, name, &KernelInfo::name);
    if (found == kernels.end()) {
      isOnAllDevices = false;
      continue;
    }
    DeviceKernel& code = executable->kernel(found - kernels.begin());
    bindings_.push_back({device.get(), executable, &*found, &code, build.describesArguments});
  }
  require(!bindings_.empty(), CL_INVALID_KERNEL_NAME, "the program has no kernel '", name, "'");
  const auto matches = [&](const Binding& binding) { return haveSameSignature(*binding.info, info()); };
  require(isOnAllDevices && std::ranges::all_of(bindings_, matches), CL_INVALID_KERNEL_DEFINITION, "kernel '", name,
          "' differs between the program's devices");
  arguments_.resize(info().args.size());
  block_.resize(info().launchBlockSize);
}

Kernel::Kernel(const Kernel& other)
    : ApiObject(),
      attachment_(other.attachment_),
      bindings_(other.bindings_),
      arguments_(other.arguments_),
      block_(other.block_),
      localArgumentBytes_(other.localArgumentBytes_),
      paddedLocalArgumentBytes_(other.paddedLocalArgumentBytes_),
      timeoutMilliseconds_(other.timeoutMilliseconds_),
      usesSvmPointers_(other.usesSvmPointers_),
      usesSystemSvm_(other.usesSystemSvm_) {}

const ArgInfo& Kernel::argumentInfo(size_t index) const {
  require(index < info().args.size(), CL_INVALID_ARG_INDEX, "kernel '", info().name, "' has ", info().args.size(),
          " arguments, so none has index ", index);
  return info().args[index];
}

const Kernel::Binding& Kernel::on(const Device& device, cl_int code) const {
  for (const Device* part = &device; part != nullptr; part = part->parent()) {
    const auto found = std::ranges::find(bindings_, part, &Binding::device);
    if (found != bindings_.end()) return *found;
  }
  fail(code, "the program of kernel '", info().name, "' has not been built for this device");
}

void Kernel::expectLaunch() const {
  for (const Binding& binding : bindings_) {
    // With program-scope variables the launch would not get the usual variant.
    if (!binding.program->info().initializer) binding.code->expectLaunch();
  }
}

void Kernel::setValue(size_t index, const void* value) {
  const ArgInfo& arg = info().args[index];
  std::memcpy(block_.data() + arg.offset, value, arg.size);
  arguments_[index] = {.isSet = true};
}

void Kernel::setMemory(size_t index, Memory* memory) {
  if (memory == nullptr) {
    setSvmPointer(index, nullptr);
    return;
  }
  const bool liesInSvm = memory->hostPointer() != nullptr && context().svm().find(memory->hostPointer());
  arguments_[index] = {.isSet = true, .reachesSvm = liesInSvm, .memory = memory, .memoryLife = memory->life()};
}

void Kernel::setSvmPointer(size_t index, const void* pointer) {
  setValue(index, &pointer);
  arguments_[index].reachesSvm = pointer != nullptr;
}

void Kernel::setLocalBytes(size_t index, size_t bytes) {
  arguments_[index] = {.isSet = true, .localBytes = std::min<uint64_t>(bytes, kAbsurdLocalBytes)};
  localArgumentBytes_ = 0;
  paddedLocalArgumentBytes_ = 0;
  for (size_t i = 0; i < arguments_.size(); ++i) {
    const ArgInfo& arg = info().args[i];
    if (arg.kind != ArgKind::LocalPointer) continue;
    std::memcpy(block_.data() + arg.offset, &paddedLocalArgumentBytes_, arg.size);
    localArgumentBytes_ += arguments_[i].localBytes;
    paddedLocalArgumentBytes_ += divideRoundingUp(arguments_[i].localBytes, kMaxTypeAlignment) * kMaxTypeAlignment;
  }
}

void Kernel::setSampler(size_t index, const Sampler& sampler) {
  const uint32_t bits = sampler.bits();
  setValue(index, &bits);
}

}  // namespace lockstep
