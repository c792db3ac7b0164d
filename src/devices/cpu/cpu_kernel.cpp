#include "devices/cpu/cpu_kernel.hpp"

#include <bit>

#include "core/error.hpp"
#include "core/local_size.hpp"
#include "devices/cpu/cpu_launch.hpp"

namespace lockstep {
namespace {

/// Private data that lives across a barrier is kept for a whole group, so a kernel with much of it gets small groups.
constexpr uint64_t kMaxPrivateBytesPerGroup = uint64_t{256} << 20;

size_t largestGroup(const KernelInfo& kernel) {
  // Only code without barriers allows more than kMaxGroupSize.
  if (kernel.maxGroupSize > kMaxGroupSize) return kernel.maxGroupSize;
  return std::clamp<uint64_t>(std::bit_floor(kMaxPrivateBytesPerGroup / std::max<uint64_t>(kernel.privateBytes, 1)), 1,
                              kernel.maxGroupSize);
}

}  // namespace

CpuKernel::CpuKernel(const DeviceDescription& device, const KernelSource& source, HostFunctions hostFunctions)
    : TieredKernel(std::make_shared<CpuVariantSource>(source, hostFunctions), source),
      maxGroupSize_(std::min(largestGroup(source.info), device.maxGroupSize)),
      maxArenaBytes_(device.globalMemoryBytes / device.computeUnits) {}

size_t CpuKernel::preferredGroupSizeMultiple() const {
  return std::min<size_t>(kCpuSubGroupSize, maxGroupSize_);
}

Extent CpuKernel::chooseLocalSize(const Extent& globalSize, unsigned computeUnits) const {
  return fittingLocalSize(globalSize, {maxGroupSize_, maxGroupSize_, kCpuSubGroupSize}, computeUnits);
}

void CpuKernel::requireResources(const Variant& variant, const Launch& launch) const {
  const uint64_t bytes = arenaBytes(asCpuVariant(variant).traits, launch.header());
  require(bytes <= maxArenaBytes_, CL_OUT_OF_RESOURCES, "a work-group needs ", bytes,
          " bytes of local and private memory, but a compute unit has ", maxArenaBytes_);
}

/// A kernel that reaches shared virtual memory may be waiting for the very thread that enqueues it.
bool CpuKernel::isBrief(VariantFamily& family, const Launch& launch) const {
  return (launch.facts & kSmallBuffers) != 0 && family.isTiny(launch);
}

void CpuKernel::run(VariantFamily& family, Stream& stream, const Launch& launch) const {
  runOnCpu(family, launch, stream.device().description().computeUnits, maxArenaBytes_);
}

}  // namespace lockstep
