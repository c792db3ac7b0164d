#include "devices/cpu/cpu_device.hpp"

#include "core/host_memory.hpp"
#include "core/host_transfer.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {
namespace {

class CpuStream final : public Stream {
 public:
  using Stream::Stream;

  void copy(Pitched to, Pitched from, const Extent& size) override { copyOnHost(to, from, size, threads()); }
  void fill(Pitched to, const Extent& size, std::span<const std::byte> pattern) override {
    fillOnHost(to, size, pattern, threads());
  }
  /// Each row counts as a cache miss.
  bool isBrief(const Extent& size, bool /*toDevice*/, bool /*fromDevice*/) const override {
    constexpr size_t kBriefBytes = size_t{128} << 10;
    constexpr size_t kBytesPerMiss = 256;
    return (size[0] + kBytesPerMiss) * size[1] * size[2] <= kBriefBytes;
  }

 private:
  unsigned threads() const { return device().description().computeUnits; }
};

}  // namespace

MemorySpace& CpuDevice::memory() {
  return hostMemory();
}

std::unique_ptr<Stream> CpuDevice::createStream() {
  return std::make_unique<CpuStream>(*this);
}

DeviceDialect CpuDevice::dialect() const {
  return cpuDialect();
}

std::unique_ptr<DeviceKernel> CpuDevice::loadKernel(const KernelSource& source) {
  return std::make_unique<CpuKernel>(description(), source);
}

Ref<Device> CpuDevice::createSubDevice(Partition partition) {
  return make<CpuDevice>(std::move(partition));
}

}  // namespace lockstep
