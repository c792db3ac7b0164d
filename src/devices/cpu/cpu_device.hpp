// The host's processors as a device. Its streams work synchronously, on `description().computeUnits` threads of the
// pool.
#pragma once

#include "core/device.hpp"

namespace lockstep {

/// This machine's CPU. Other devices that run on the CPU engine start from it and change what differs.
DeviceDescription describeCpu();

class CpuDevice : public Device {
 public:
  explicit CpuDevice(DeviceDescription description) : Device(std::move(description)) {}
  explicit CpuDevice(Partition partition) : Device(std::move(partition)) {}

  MemorySpace& memory() override;
  std::unique_ptr<Stream> createStream() override;
  DeviceDialect dialect() const override;
  std::unique_ptr<DeviceKernel> loadKernel(const KernelSource& source) override;
  Ref<Device> createSubDevice(Partition partition) override;
};

}  // namespace lockstep
