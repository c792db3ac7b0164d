#include "devices/dsp/dsp_kernel.hpp"

#include "core/options.hpp"
#include "core/process.hpp"
#include "devices/cpu/cpu_kernel.hpp"
#include "devices/cpu/cpu_launch.hpp"
#include "devices/cpu/tiling.hpp"
#include "devices/dsp/dsp_device.hpp"
#include "devices/dsp/running_kernel.hpp"
#include "devices/dsp/services.hpp"

namespace lockstep {
namespace {

/// A tile for each work-group. Code that tiles freely cannot tell, and may get several.
Tiling tileByGroups(const VariantTraits& traits, const LaunchHeader& launch) {
  return {launch.globalSize, tilingUnit(traits, launch), volumeOf(launch.groupCount)};
}

class DspLaunch final : public CoreJob {
 public:
  DspLaunch(Chip& chip, const KernelSource& source, const CpuVariant& variant, const Launch& launch)
      : chip_(chip),
        source_(source),
        variant_(variant),
        launch_(launch),
        tiling_(tileByGroups(variant.traits, launch.header())) {}

  std::optional<uint64_t> takePart() noexcept override {
    if (hasFailed_) return std::nullopt;
    const uint64_t tile = nextTile_++;
    return tile < tiling_.tileCount() ? std::optional(tile) : std::nullopt;
  }
  bool hasPartsLeft() const noexcept override { return !hasFailed_ && nextTile_ < tiling_.tileCount(); }
  bool hasFailed() const noexcept override { return hasFailed_; }

  void work(Core& core, uint64_t part) noexcept override {
    const uint64_t start = nowNanoseconds();
    try {
      RunningKernel kernel(chip_, core, source_, launch_, variant_);
      for (std::optional<uint64_t> tile = part; tile; tile = takePart()) kernel.run(tiling_.takeBox(*tile, *tile + 1));
      if (CoreChecks* checks = kernel.checks(); checks != nullptr && !hasFailed_) checks->finish();
    } catch (const std::exception&) {
      core.edma.reclaimKernelChannels();
      if (!hasFailed_.exchange(true)) failure_ = currentError();
    }
    const uint64_t spent = nowNanoseconds() - start;
    busyNanoseconds_ += spent;
    countBusy(variant_, spent);
    const Edma::Totals moved = core.edma.takeTotals();
    profile::count(source_.record, &profile::KernelRecord::edmaTransfers, moved.transfers);
    profile::count(source_.record, &profile::KernelRecord::edmaBytes, moved.bytes);
  }

  // For when it is over.
  double busySeconds() const { return 1e-9 * static_cast<double>(busyNanoseconds_); }
  const std::optional<Error>& failure() const { return failure_; }

 private:
  Chip& chip_;
  const KernelSource& source_;
  const CpuVariant& variant_;
  const Launch& launch_;
  const Tiling tiling_;
  std::atomic<uint64_t> nextTile_ = 0;
  std::atomic<uint64_t> busyNanoseconds_ = 0;
  std::atomic<bool> hasFailed_ = false;
  std::optional<Error> failure_;  ///< the first
};

std::optional<CoreScheduler::Clock::duration> timeoutOf(const Launch& launch) {
  const uint64_t byDefault = std::min<uint64_t>(tiOptions().timeoutMilliseconds, UINT32_MAX);
  const uint64_t milliseconds = launch.timeoutMilliseconds != 0 ? launch.timeoutMilliseconds : byDefault;
  return milliseconds != 0 ? std::optional(std::chrono::milliseconds(milliseconds)) : std::nullopt;
}

class DspKernel final : public CpuKernel {
 public:
  DspKernel(const DeviceDescription& device, const KernelSource& source)
      : CpuKernel(device, source, findService), source_(source) {}

 private:
  /// Its cores may be busy.
  bool isBrief(VariantFamily& /*family*/, const Launch& /*launch*/) const override { return false; }

  void run(VariantFamily& family, Stream& stream, const Launch& launch) const override {
    const auto& device = static_cast<const DspDevice&>(stream.device());
    const VariantFamily::Turn turn = beginTurn(family, launch, maxArenaBytes());
    DspLaunch job(device.chip(), source_, asCpuVariant(*turn.variant), launch);
    device.chip().scheduler.run(job, device.cores(), timeoutOf(launch));
    family.end(turn, launch, {job.busySeconds()});
    if (const std::optional<Error>& failure = job.failure()) throw Error(*failure);
  }

  KernelSource source_;
};

}  // namespace

std::unique_ptr<DeviceKernel> loadDspKernel(const DeviceDescription& device, const KernelSource& source) {
  return std::make_unique<DspKernel>(device, source);
}

}  // namespace lockstep
