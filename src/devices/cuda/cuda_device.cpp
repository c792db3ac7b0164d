#include "devices/cuda/cuda_device.hpp"

#include "core/background_builds.hpp"
#include "devices/cuda/gpu_kernel.hpp"
#include "devices/cuda/gpu_memory.hpp"
#include "devices/cuda/gpu_stream.hpp"
#include "protocol/dialect.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep {
namespace cuda {
namespace {

/// Earlier GPUs lack the memory model that OpenCL's atomics need.
constexpr int kOldestArchitecture = 70;
constexpr cl_uint kPciVendorId = 0x10DE;
/// About what a context and its kernels' stacks take.
constexpr size_t kDriverBytes = size_t{1} << 30;

std::string nameOf(const Gpu& gpu) {
  std::array<char, 256> name{};
  call(&Driver::deviceName, name.data(), static_cast<int>(name.size() - 1), gpu.handle());
  return name.data();
}

DeviceDescription describeGpu(const Gpu& gpu) {
  using enum DeviceAttribute;
  size_t totalBytes = 0;
  call(&Driver::deviceMemory, &totalBytes, gpu.handle());
  const size_t usableBytes = totalBytes - std::min(kDriverBytes, totalBytes / 4);
  Uuid uuid{};
  call(&Driver::deviceUuid, uuid.data(), gpu.handle());
  const auto number = [&](DeviceAttribute name) { return static_cast<cl_uint>(gpu.attribute(name)); };
  const DeviceDescription description{
      .type = CL_DEVICE_TYPE_GPU,
      .name = nameOf(gpu),
      .vendor = "NVIDIA Corporation",
      .vendorId = kPciVendorId,
      .uuid = uuid,
      .computeUnits = number(MultiprocessorCount),
      .clockMegahertz = number(ClockKilohertz) / 1000,
      .dotProducts = {.signed_accelerated = CL_TRUE,
                      .unsigned_accelerated = CL_TRUE,
                      .mixed_signedness_accelerated = CL_TRUE},
      .globalMemoryBytes = usableBytes,
      .maxAllocationBytes = usableBytes,
      .cacheBytes = number(L2CacheBytes),
      .cacheLineBytes = 128,
      .localMemoryType = CL_LOCAL,
      .maxGroupSize = kMaxGpuGroupSize,
      .maxGroupDepth = kMaxBlockDepth,
      .subGroupSize = kGpuSubGroupSize,
      .svmCapabilities = number(HasVirtualMemory) != 0 ? CL_DEVICE_SVM_COARSE_GRAIN_BUFFER : 0U,
      .runsNativeKernels = true,
      .correctsErrors = number(EccEnabled) != 0,
  };
  return completeDescription(description, gpuDialect(number(MaxSharedBytesOptIn)));
}

class CudaDevice final : public Device {
 public:
  explicit CudaDevice(std::unique_ptr<Gpu> gpu)
      : Device(describeGpu(*gpu)),
        gpu_(std::move(gpu)),
        memory_(*gpu_, description().globalMemoryBytes),
        clock_(*gpu_) {}

  MemorySpace& memory() override { return memory_; }
  DeviceDialect dialect() const override { return gpuDialect(description().localMemoryBytes); }
  std::unique_ptr<DeviceKernel> loadKernel(const KernelSource& source) override {
    ExitGate::arm();
    return makeGpuKernel(*gpu_, source);
  }
  Ref<Device> createSubDevice(Partition /*partition*/) override {
    fail(CL_INVALID_VALUE, "a GPU cannot be partitioned");
  }

  std::unique_ptr<Stream> createStream() override {
    if (!isStarted_.test_and_set()) buildIfIdle([this](const std::stop_token& /*stop*/) { startEarly(); });
    return std::make_unique<GpuStream>(*this, *gpu_, memory_.staging(), clock_);
  }

 private:
  /// Makes the context while the application builds its program.
  void startEarly() try { gpu_->context(); } catch (const std::exception&) {
    return;  // The first call that needs it tries again, and has someone to tell.
  }

  std::unique_ptr<Gpu> gpu_;
  GpuMemory memory_;
  GpuClock clock_;
  std::atomic_flag isStarted_;
};

CudaDevices findDevices() try {
  call(&Driver::init, 0U);
  ExitGate::arm();
  int count = 0;
  call(&Driver::deviceCount, &count);
  CudaDevices found{.reasonForNone = "NVIDIA's driver finds none"};
  for (int ordinal = 0; ordinal < count; ++ordinal) {
    auto gpu = std::make_unique<Gpu>(ordinal);
    if (gpu->architecture() >= kOldestArchitecture) {
      found.devices.emplace_back(make<CudaDevice>(std::move(gpu)));
    } else {
      found.reasonForNone = nameOf(*gpu) + " is older than sm_" + std::to_string(kOldestArchitecture);
    }
  }
  return found;
} catch (const Error& error) {
  return {.reasonForNone = error.what()};
}

}  // namespace
}  // namespace cuda

const CudaDevices& cudaDevices() {
  static const CudaDevices& found = *new CudaDevices(cuda::findDevices());
  static const uint32_t generation = processGeneration();
  static const CudaDevices& afterFork = *new CudaDevices{.reasonForNone = "CUDA was started before fork()"};
  return generation == processGeneration() ? found : afterFork;
}

}  // namespace lockstep
