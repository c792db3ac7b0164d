#pragma once

#include "core/tiers/tiered_kernel.hpp"
#include "devices/cpu/variant_source.hpp"

namespace lockstep {

/// A kernel on the CPU engine. A subclass can share out its launches in another way.
class CpuKernel : public TieredKernel {
 public:
  CpuKernel(const DeviceDescription& device, const KernelSource& source, HostFunctions hostFunctions = nullptr);

  size_t maxGroupSize() const final { return maxGroupSize_; }
  size_t preferredGroupSizeMultiple() const final;
  Extent chooseLocalSize(const Extent& globalSize, unsigned computeUnits) const final;

 protected:
  uint64_t maxArenaBytes() const { return maxArenaBytes_; }

 private:
  void requireResources(const Variant& variant, const Launch& launch) const final;
  bool isBrief(VariantFamily& family, const Launch& launch) const override;
  void run(VariantFamily& family, Stream& stream, const Launch& launch) const override;

  size_t maxGroupSize_;
  uint64_t maxArenaBytes_;
};

}  // namespace lockstep
