#include "devices/cpu/cpu_launch.hpp"

#include <atomic>

#include "core/error.hpp"
#include "core/process.hpp"
#include "core/thread_pool.hpp"
#include "devices/cpu/kernel_call.hpp"
#include "devices/cpu/tiling.hpp"
#include "devices/cpu/variant_source.hpp"

namespace lockstep {
namespace {

/// A tile is the least that one thread takes from another, and should be worth the handing over.
constexpr double kLeastTileSeconds = DurationForecast::kTinySeconds / 2;
/// Enough for threads to finish together, however uneven the work.
constexpr uint64_t kTilesPerThread = 32;
/// A launch that may be overtaken looks for a better variant this often, and has tiles small enough for that.
constexpr uint64_t kCheckInNanoseconds = 1'000'000;
constexpr uint64_t kWatchedTilesPerThread = 256;

double toSeconds(uint64_t nanoseconds) {
  return 1e-9 * static_cast<double>(nanoseconds);
}

const CpuVariant& asCpuVariant(const Variant& variant) {
  return static_cast<const CpuVariant&>(variant);
}

void runBox(const CpuVariant& variant, const Launch& launch, const Box& box) {
  callKernel(variant.entry, launch.block, arenaBytes(variant.traits, launch.header()), box);
}

/// A launch that is shared out among threads.
class TiledRun {
 public:
  TiledRun(VariantFamily& family, const VariantFamily::Turn& turn, const Launch& launch, unsigned maxThreads,
           uint64_t maxArenaBytes)
      : family_(family),
        launch_(launch),
        first_(asCpuVariant(*turn.variant)),
        maxArenaBytes_(maxArenaBytes),
        isWatched_(turn.mayBeOvertaken && turn.expectedSeconds > toSeconds(kCheckInNanoseconds) * maxThreads),
        tiling_(launch.header().globalSize, tilingUnit(first_.traits, launch.header()),
                wantedTiles(turn.expectedSeconds, maxThreads)),
        threads_(static_cast<unsigned>(std::clamp<double>(turn.expectedSeconds / kLeastTileSeconds, 1, maxThreads))) {}

  VariantFamily::Timing run() {
    const uint64_t start = nowNanoseconds();
    pool::parallelFor(tiling_.tileCount(), 1, threads_, [this](uint64_t begin, uint64_t end) { runShare(begin, end); });
    require(!hasFailed_, CL_OUT_OF_RESOURCES, "there is no memory for the kernel's local and private data");
    return {toSeconds(nowNanoseconds() - start), toSeconds(busy_), toSeconds(reported_)};
  }

 private:
  uint64_t wantedTiles(double expectedSeconds, unsigned maxThreads) const {
    if (isWatched_) return kWatchedTilesPerThread * maxThreads;
    if (maxThreads == 1) return 1;
    return static_cast<uint64_t>(
        std::clamp<double>(expectedSeconds / kLeastTileSeconds, 1, kTilesPerThread * maxThreads));
  }

  void runShare(uint64_t begin, uint64_t end) noexcept {
    try {
      uint64_t start = nowNanoseconds();
      // Pieces start small and grow until each is a good part of the time between two check-ins.
      for (uint64_t piece = 1; begin < end && !hasFailed_;) {
        const CpuVariant* better = better_.load(std::memory_order_acquire);
        const bool watching = isWatched_ && better == nullptr;
        runTiles(better, begin, watching ? std::min(begin + piece, end) : end);
        const uint64_t spent = nowNanoseconds() - start;
        start += spent;
        const uint64_t busy = busy_ += spent;
        if (spent < kCheckInNanoseconds / 2) piece *= 2;
        if (watching) checkIn(busy);
      }
    } catch (const std::exception&) {
      hasFailed_ = true;
    }
  }

  void runTiles(const CpuVariant* better, uint64_t& next, uint64_t end) const {
    const LaunchHeader& header = launch_.header();
    while (next < end) {
      const Box box = tiling_.takeBox(next, end);
      const bool suits = better != nullptr && isAligned(box, tilingUnit(better->traits, header), header.globalSize);
      runBox(suits ? *better : first_, launch_, box);
    }
  }

  void checkIn(uint64_t busy) {
    uint64_t reported = reported_;
    if (busy < reported + kCheckInNanoseconds || !reported_.compare_exchange_strong(reported, busy)) return;
    const CpuVariant& best = asCpuVariant(family_.checkIn(launch_, toSeconds(busy - reported)));
    if (&best != &first_ && arenaBytes(best.traits, launch_.header()) <= maxArenaBytes_) {
      better_.store(&best, std::memory_order_release);
    }
  }

  VariantFamily& family_;
  const Launch& launch_;
  const CpuVariant& first_;
  const uint64_t maxArenaBytes_;
  const bool isWatched_;
  const Tiling tiling_;
  const unsigned threads_;
  std::atomic<const CpuVariant*> better_ = nullptr;
  std::atomic<bool> hasFailed_ = false;
  alignas(64) std::atomic<uint64_t> busy_ = 0;  ///< nanoseconds, summed over the threads
  std::atomic<uint64_t> reported_ = 0;
};

VariantFamily::Timing runWhole(const CpuVariant& variant, const Launch& launch) {
  const uint64_t start = nowNanoseconds();
  runBox(variant, launch, {.end = launch.header().globalSize});
  const double seconds = toSeconds(nowNanoseconds() - start);
  return {seconds, seconds};
}

}  // namespace

void runOnCpu(VariantFamily& family, const Launch& launch, unsigned maxThreads, uint64_t maxArenaBytes) {
  VariantFamily::Turn turn = family.begin(launch);
  if (arenaBytes(asCpuVariant(*turn.variant).traits, launch.header()) > maxArenaBytes) turn.variant = &family.general();
  const bool isTiny = turn.expectedSeconds <= DurationForecast::kTinySeconds && launch.itemCount() <= kMaxBoxEdge;
  family.end(turn, launch,
             isTiny ? runWhole(asCpuVariant(*turn.variant), launch)
                    : TiledRun(family, turn, launch, maxThreads, maxArenaBytes).run());
}

}  // namespace lockstep
