#pragma once

#include <cstdint>
#include <limits>

#include "protocol/launch_block.hpp"

namespace lockstep {

/// When a race between candidates has seen enough. A round has a launch for each candidate.
struct RaceRules {
  /// A race needs both: launches to cover an application's cycle, and time to drown interrupts.
  uint64_t leastRounds = 8;
  double leastSecondsEach = 0.01;
  /// Either of these ends it, since the slower candidates cost the application time.
  uint64_t mostRounds = 1000;
  double mostSecondsEach = 0.05;
  /// A candidate's first run faults its code in. That matters only beside times shorter than this.
  double coldStartSeconds = 2e-3;
};

/// Where the tiers of devices differ. The defaults are the CPU's.
struct TierPolicy {
  /// Those that a quick variant knows if they hold.
  uint32_t generalFacts = kNarrowIds | kSmallBuffers;
  /// The running time that earns a tuned variant. A tuned build takes a few quick ones; the low end is assumed, since
  /// it runs beside the kernel and holds nobody up.
  double priceInQuickBuilds = 2;
  /// A launch this long in the quick variant earns a tuned one by itself.
  double earningLaunchSeconds = std::numeric_limits<double>::infinity();
  /// If more than one, so many candidates are built side by side from the start, before their number is known.
  uint32_t candidatesAtOnce = 1;
  RaceRules race;
};

}  // namespace lockstep
