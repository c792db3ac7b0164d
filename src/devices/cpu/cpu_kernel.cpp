// The CPU device's kernels.
#include <bit>

#include "core/error.hpp"
#include "core/local_size.hpp"
#include "core/tiers/tiered_kernel.hpp"
#include "devices/cpu/cpu_device.hpp"
#include "devices/cpu/cpu_launch.hpp"
#include "devices/cpu/variant_source.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {
namespace {

/// Private data that lives across a barrier is kept for a whole group, so a kernel with much of it gets small groups.
constexpr uint64_t kMaxPrivateBytesPerGroup = uint64_t{256} << 20;

class CpuKernel final : public TieredKernel {
 public:
  CpuKernel(const DeviceDescription& device, const KernelSource& source)
      : TieredKernel(std::make_shared<CpuVariantSource>(source), source),
        maxGroupSize_(std::clamp<uint64_t>(
            std::bit_floor(kMaxPrivateBytesPerGroup / std::max<uint64_t>(source.info.privateBytes, 1)), 1,
            device.maxGroupSize)),
        maxArenaBytes_(device.globalMemoryBytes / device.computeUnits) {}

  size_t maxGroupSize() const override { return maxGroupSize_; }
  size_t preferredGroupSizeMultiple() const override { return std::min<size_t>(kCpuSubGroupSize, maxGroupSize_); }
  Extent chooseLocalSize(const Extent& globalSize, unsigned computeUnits) const override {
    return fittingLocalSize(globalSize, {maxGroupSize_, maxGroupSize_, kCpuSubGroupSize}, computeUnits);
  }

 private:
  void requireResources(const Variant& variant, const Launch& launch) const override {
    const uint64_t bytes = arenaBytes(static_cast<const CpuVariant&>(variant).traits, launch.header());
    require(bytes <= maxArenaBytes_, CL_OUT_OF_RESOURCES, "a work-group needs ", bytes,
            " bytes of local and private memory, but a compute unit has ", maxArenaBytes_);
  }

  /// A kernel that reaches shared virtual memory may be waiting for the very thread that enqueues it.
  bool isBrief(VariantFamily& family, const Launch& launch) const override {
    return (launch.facts & kSmallBuffers) != 0 && family.isTiny(launch);
  }

  void run(VariantFamily& family, Stream& stream, const Launch& launch) const override {
    runOnCpu(family, launch, stream.device().description().computeUnits, maxArenaBytes_);
  }

  size_t maxGroupSize_;
  uint64_t maxArenaBytes_;
};

}  // namespace

DeviceDialect CpuDevice::dialect() const {
  return cpuDialect();
}

std::unique_ptr<DeviceKernel> CpuDevice::loadKernel(const KernelSource& source) {
  return std::make_unique<CpuKernel>(description(), source);
}

}  // namespace lockstep
