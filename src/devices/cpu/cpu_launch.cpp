#include "devices/cpu/cpu_launch.hpp"

#include <atomic>
#include <ctime>
#include <numeric>

#include "core/check/checked_call.hpp"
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
/// In a race each tile is a call of its own, and should be as long as calls usually are.
constexpr uint64_t kRaceTilesPerThread = 8;
/// A launch that may be overtaken looks for a better variant this often, and has tiles small enough for that.
constexpr uint64_t kCheckInNanoseconds = 1'000'000;
constexpr uint64_t kWatchedTilesPerThread = 256;

double toSeconds(uint64_t nanoseconds) {
  return 1e-9 * static_cast<double>(nanoseconds);
}

void runBox(const CpuVariant& variant, const Launch& launch, const Box& box) {
  const uint64_t arena = arenaBytes(variant.traits, launch.header());
  if (launch.check == nullptr) return callKernel(variant.entry, launch.block, arena, box);
  CheckedCall call(*launch.check, variant.traits.check, launch.block);
  callKernel(variant.entry, call.block(), arena, box);
}

/// Between 1 and `most`: how many parts a launch is worth being cut into.
uint64_t partsFor(double expectedSeconds, uint64_t most) {
  return static_cast<uint64_t>(std::clamp<double>(expectedSeconds / kLeastTileSeconds, 1, most));
}

/// Has up to `threads` call `runShare` on ranges of the tiles.
void shareOut(const Tiling& tiling, unsigned threads, const auto& runShare) {
  std::atomic<bool> hasFailed = false;
  pool::parallelFor(tiling.tileCount(), 1, threads, [&](uint64_t begin, uint64_t end) {
    try {
      if (!hasFailed) runShare(begin, end);
    } catch (const std::exception&) {
      hasFailed = true;
    }
  });
  require(!hasFailed, CL_OUT_OF_RESOURCES, "there is no memory for the kernel's local and private data");
}

/// A launch that is shared out among threads, and that a better variant may take over.
class TiledRun {
 public:
  TiledRun(VariantFamily& family, const VariantFamily::Turn& turn, const Launch& launch, unsigned maxThreads,
           uint64_t maxArenaBytes)
      : family_(family),
        launch_(launch),
        first_(asCpuVariant(*turn.variant)),
        maxArenaBytes_(maxArenaBytes),
        isWatched_(turn.mayBeOvertaken && turn.expectedSeconds > toSeconds(kCheckInNanoseconds) * maxThreads),
        threads_(partsFor(turn.expectedSeconds, maxThreads)),
        tiling_(launch.header().globalSize, tilingUnit(first_.traits, launch.header()),
                isWatched_ ? kWatchedTilesPerThread * threads_
                           : partsFor(turn.expectedSeconds, kTilesPerThread * threads_)) {}

  VariantFamily::Timing run() {
    shareOut(tiling_, threads_, [this](uint64_t begin, uint64_t end) { runShare(begin, end); });
    return {toSeconds(busy_), toSeconds(reported_)};
  }

 private:
  void runShare(uint64_t begin, uint64_t end) {
    uint64_t start = nowNanoseconds();
    // Pieces start small and grow until each is a good part of the time between two check-ins.
    for (uint64_t piece = 1; begin < end;) {
      const CpuVariant* better = better_.load(std::memory_order_acquire);
      const bool watching = isWatched_ && better == nullptr;
      runTiles(better, begin, watching ? std::min(begin + piece, end) : end);
      const uint64_t spent = nowNanoseconds() - start;
      start += spent;
      countBusy(better != nullptr ? *better : first_, spent);
      const uint64_t busy = busy_ += spent;
      if (spent < kCheckInNanoseconds / 2) piece *= 2;
      if (watching) checkIn(busy);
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
  const unsigned threads_;
  const Tiling tiling_;
  std::atomic<const CpuVariant*> better_ = nullptr;
  alignas(64) std::atomic<uint64_t> busy_ = 0;  ///< nanoseconds, summed over the threads
  std::atomic<uint64_t> reported_ = 0;
};

VariantFamily::Timing runWhole(const CpuVariant& variant, const Launch& launch) {
  const uint64_t start = nowNanoseconds();
  runBox(variant, launch, {.end = launch.header().globalSize});
  const uint64_t spent = nowNanoseconds() - start;
  countBusy(variant, spent);
  return {toSeconds(spent)};
}

/// Costs a system call, but does not count the time for which the thread is preempted.
double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + toSeconds(time.tv_nsec);
}

/// Gives the tiles to the rivals in turn, and times each.
VariantFamily::Timing runRace(const VariantFamily::Turn& turn, const Launch& launch, unsigned maxThreads) {
  Extent unit{1, 1, 1};
  for (const auto& rival : turn.rivals) {
    const Extent& own = tilingUnit(asCpuVariant(*rival).traits, launch.header());
    std::ranges::transform(unit, own, unit.begin(), std::lcm<uint64_t, uint64_t>);
  }
  const Tiling tiling(launch.header().globalSize, unit,
                      partsFor(turn.expectedSeconds, kRaceTilesPerThread * maxThreads));
  VariantFamily::Timing timing{.rivalSeconds = std::vector<double>(turn.rivals.size())};
  shareOut(tiling, partsFor(turn.expectedSeconds, maxThreads), [&](uint64_t next, uint64_t end) {
    for (double start = threadSeconds(); next < end;) {
      const size_t rival = (turn.firstRival + next) % turn.rivals.size();
      runBox(asCpuVariant(*turn.rivals[rival]), launch, tiling.takeBox(next, next + 1));
      const double now = threadSeconds();
      std::atomic_ref(timing.rivalSeconds[rival]) += now - std::exchange(start, now);
    }
  });
  for (size_t i = 0; i < turn.rivals.size(); ++i) {
    countBusy(*turn.rivals[i], static_cast<uint64_t>(1e9 * timing.rivalSeconds[i]));
  }
  timing.busy = std::reduce(timing.rivalSeconds.begin(), timing.rivalSeconds.end());
  return timing;
}

}  // namespace

VariantFamily::Turn beginTurn(VariantFamily& family, const Launch& launch, uint64_t maxArenaBytes) {
  const auto fits = [&](const Variant& variant) {
    return arenaBytes(asCpuVariant(variant).traits, launch.header()) <= maxArenaBytes;
  };
  VariantFamily::Turn turn = family.begin(launch);
  if (!fits(*turn.variant)) turn.variant = &family.general();
  if (!std::ranges::all_of(turn.rivals, [&](const auto& rival) { return fits(*rival); })) turn.rivals = {};
  profile::count(turn.variant->record, &profile::VariantRecord::launches);
  return turn;
}

void runOnCpu(VariantFamily& family, const Launch& launch, unsigned maxThreads, uint64_t maxArenaBytes) {
  const VariantFamily::Turn turn = beginTurn(family, launch, maxArenaBytes);
  if (!turn.rivals.empty()) {
    family.end(turn, launch, runRace(turn, launch, maxThreads));
  } else if (turn.expectedSeconds <= DurationForecast::kTinySeconds && launch.itemCount() <= kMaxBoxEdge) {
    family.end(turn, launch, runWhole(asCpuVariant(*turn.variant), launch));
  } else {
    family.end(turn, launch, TiledRun(family, turn, launch, maxThreads, maxArenaBytes).run());
  }
}

}  // namespace lockstep
