#include "devices/cuda/gpu_kernel.hpp"

#include "core/local_size.hpp"
#include "core/tiers/tiered_kernel.hpp"
#include "devices/cuda/gpu_stream.hpp"
#include "devices/cuda/gpu_variants.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep::cuda {
namespace {

constexpr Extent kMaxGrid{INT32_MAX, 65535, 65535};
/// Timing a launch costs microseconds, so outside races it is done more and more rarely.
constexpr uint64_t kFirstTimingGapNanoseconds = 100'000;
constexpr uint64_t kLastTimingGapNanoseconds = 200'000'000;

const GpuVariant& asGpuVariant(const Variant& variant) {
  return static_cast<const GpuVariant&>(variant);
}

bool fits(const Variant& candidate, const Launch& launch) {
  const GpuVariant& variant = asGpuVariant(candidate);
  return arenaBytes(variant.traits, launch.header()) <= variant.maxArenaBytes &&
         volumeOf(threadsPerBlock(variant.traits, launch.header(), variant.facts)) <= variant.maxThreads;
}

/// As one grid, or as several if the range is beyond the driver's limits.
void enqueueGrids(Timeline& timeline, const GpuVariant& variant, const Launch& launch) {
  const LaunchHeader& header = launch.header();
  const Extent threads = threadsPerBlock(variant.traits, header, variant.facts);
  Extent blocks = itemsPerBlock(variant.traits, header);
  std::ranges::transform(header.globalSize, blocks, blocks.begin(), divideRoundingUp);
  const auto sharedBytes = static_cast<unsigned>(arenaBytes(variant.traits, header));

  Extent first{};
  std::array<const void*, 2> parameters{launch.block, &first};
  const auto grid = [&](size_t dim) {
    return static_cast<unsigned>(std::min(blocks[dim] - first[dim], kMaxGrid[dim]));
  };
  const auto block = [&](size_t dim) { return static_cast<unsigned>(threads[dim]); };
  for (first[2] = 0; first[2] < blocks[2]; first[2] += kMaxGrid[2]) {
    for (first[1] = 0; first[1] < blocks[1]; first[1] += kMaxGrid[1]) {
      for (first[0] = 0; first[0] < blocks[0]; first[0] += kMaxGrid[0]) {
        timeline.gpu().call(&Driver::launch, variant.function, grid(0), grid(1), grid(2), block(0), block(1), block(2),
                            sharedBytes, timeline.stream(), parameters.data(), nullptr);
        timeline.countOperation();
      }
    }
  }
}

/// Tells the tiers how long a launch has taken, once it is over. Then deletes itself.
class TimedLaunch final : public Completion {
 public:
  static void run(VariantFamily& family, const VariantFamily::Turn& turn, const Launch& launch, size_t blockBytes,
                  Timeline& timeline) {
    auto timed = std::make_unique<TimedLaunch>(family, turn, launch, blockBytes, timeline);
    enqueueGrids(timeline, asGpuVariant(*turn.variant), launch);
    timed->end_.emplace(timeline.gpu(), timeline.stream(), true);
    timeline.countOperation();
    timeline.completeAt(timeline.issued(), *timed.release(), false);
  }

  TimedLaunch(VariantFamily& family, const VariantFamily::Turn& turn, const Launch& launch, size_t blockBytes,
              Timeline& timeline)
      : family_(family.shared_from_this()),
        turn_(turn),
        block_(launch.block, launch.block + blockBytes),
        facts_(launch.facts),
        start_(timeline.gpu(), timeline.stream(), true) {}

  void complete(const Error* failure) noexcept override {
    const std::unique_ptr<TimedLaunch> self(this);
    if (failure != nullptr || !end_) return;
    VariantFamily::Timing timing{.busy = 1e-9 * static_cast<double>(end_->nanosecondsSince(start_)),
                                 .rivalSeconds = std::vector<double>(turn_.rivals.size())};
    if (!turn_.rivals.empty()) timing.rivalSeconds[turn_.firstRival] = timing.busy;
    family_->end(turn_, {block_.data(), facts_}, timing);
  }

 private:
  std::shared_ptr<VariantFamily> family_;
  VariantFamily::Turn turn_;
  std::vector<std::byte> block_;
  uint32_t facts_;
  GpuEvent start_;
  std::optional<GpuEvent> end_;
};

class GpuKernel final : public TieredKernel {
 public:
  GpuKernel(Gpu& gpu, const KernelSource& source)
      : TieredKernel(std::make_shared<GpuVariantSource>(gpu, source), source),
        blockBytes_(source.info.launchBlockSize),
        isTuned_(source.executable->optimize && !source.codegen.tier) {}

  size_t maxGroupSize() const override { return kMaxGpuGroupSize; }
  size_t preferredGroupSizeMultiple() const override { return kGpuSubGroupSize; }
  Extent chooseLocalSize(const Extent& globalSize, unsigned computeUnits) const override {
    return fittingLocalSize(globalSize, {kMaxGpuGroupSize, kMaxBlockDepth, kGpuSubGroupSize}, computeUnits);
  }

 private:
  void requireResources(const Variant& general, const Launch& launch) const override {
    const GpuVariant& variant = asGpuVariant(general);
    require(fits(variant, launch), CL_OUT_OF_RESOURCES, "a work-group needs ",
            arenaBytes(variant.traits, launch.header()), " bytes of local memory, but the GPU has ",
            variant.maxArenaBytes, " and room for ", variant.maxThreads, " of this kernel's threads");
  }

  bool isBrief(VariantFamily& /*family*/, const Launch& /*launch*/) const override { return true; }

  /// In a race each launch goes whole to one candidate.
  void run(VariantFamily& family, Stream& stream, const Launch& launch) const override {
    Timeline& timeline = static_cast<GpuStream&>(stream).timeline();
    VariantFamily::Turn turn = family.begin(launch);
    if (!std::ranges::all_of(turn.rivals, [&](const auto& rival) { return fits(*rival, launch); })) turn.rivals = {};
    if (!turn.rivals.empty()) turn.variant = turn.rivals[turn.firstRival].get();
    if (!fits(*turn.variant, launch)) turn.variant = &family.general();
    profile::count(turn.variant->record, &profile::VariantRecord::launches);

    if (!turn.rivals.empty() || isDueForTiming()) return TimedLaunch::run(family, turn, launch, blockBytes_, timeline);
    enqueueGrids(timeline, asGpuVariant(*turn.variant), launch);
    const bool isKnown = turn.expectedSeconds != DurationForecast::kUnknown;
    family.end(turn, launch, {.busy = isKnown ? turn.expectedSeconds : 0, .isMeasured = false});
  }

  bool isDueForTiming() const {
    const uint64_t now = nowNanoseconds();
    if (!isTuned_ || now < nextTiming_) return false;
    const uint64_t gap = timingGap_;
    nextTiming_ = now + gap;
    timingGap_ = std::min(4 * gap, kLastTimingGapNanoseconds);
    return true;
  }

  size_t blockBytes_;
  bool isTuned_;
  mutable std::atomic<uint64_t> nextTiming_ = 0;
  mutable std::atomic<uint64_t> timingGap_ = kFirstTimingGapNanoseconds;
};

}  // namespace

std::unique_ptr<DeviceKernel> makeGpuKernel(Gpu& gpu, const KernelSource& source) {
  return std::make_unique<GpuKernel>(gpu, source);
}

}  // namespace lockstep::cuda
