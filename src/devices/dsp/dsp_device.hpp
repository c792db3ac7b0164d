// An emulation of a TI chip's C66x cores, from source code, on the CPU engine.
#pragma once

#include "devices/cpu/cpu_device.hpp"
#include "devices/dsp/chip.hpp"

namespace lockstep {

class DspDevice final : public CpuDevice {
 public:
  /// `chipKey` is that of a ChipModel, in any case. Throws if it, or TI_OCL_COMPUTE_UNIT_LIST, names what does not
  /// exist.
  static Ref<Device> create(std::string_view chipKey);

  DspDevice(const ChipModel& model, CoreRange cores);
  DspDevice(const DspDevice& parent, CoreRange cores, Partition partition);

  Chip& chip() const { return *chip_; }
  CoreRange cores() const { return cores_; }

  OnChipMemory* onChipMemory() override { return &chip_->msmc; }
  DeviceDialect dialect() const override;
  std::unique_ptr<DeviceKernel> loadKernel(const KernelSource& source) override;
  bool adoptLaunch(Task& command) noexcept override { return chip_->waiters.adopt(command); }
  Ref<Device> createSubDevice(Partition partition) override;

 private:
  std::shared_ptr<Chip> chip_;
  CoreRange cores_;
};

}  // namespace lockstep
