#include "core/tiers/candidate_race.hpp"

#include <algorithm>

namespace lockstep {
namespace {

constexpr uint32_t kLeastLaunches = 2;
constexpr uint32_t kMostLaunches = 32;
constexpr double kEnoughSeconds = 0.02;
/// A candidate this far behind is not timed further: each of its launches costs the application time.
constexpr double kHopelessRatio = 1.5;
/// Candidate 0 is the cost model's choice, and loses only to a clear gain.
constexpr double kClearGain = 0.97;
constexpr uint32_t kMostUnlikeLaunches = 64;
constexpr uint32_t kMostRestarts = 4;

}  // namespace

std::optional<uint32_t> CandidateRace::enter(uint64_t items) {
  if (items_ != 0 && items != items_) {
    if (++unlikeInARow_ < kMostUnlikeLaunches) return std::nullopt;
    if (++restarts_ > kMostRestarts) winner_ = 0;
    std::ranges::fill(runners_, Runner{});
  }
  if (winner_) return std::nullopt;
  items_ = items;
  unlikeInARow_ = 0;
  auto candidate = static_cast<uint32_t>(turns_() % runners_.size());
  while (!needsMoreLaunches(runners_[candidate])) candidate = (candidate + 1) % runners_.size();
  return candidate;
}

void CandidateRace::record(uint32_t candidate, uint64_t items, double seconds) {
  if (winner_ || items != items_) return;
  Runner& runner = runners_[candidate];
  runner.best = std::min(runner.best, seconds);
  ++runner.launches;
  if (std::ranges::any_of(runners_, [&](const Runner& each) { return needsMoreLaunches(each); })) return;
  winner_ = runners_[leader()].best < kClearGain * runners_[0].best ? leader() : 0;
}

uint32_t CandidateRace::leader() const {
  return std::ranges::min_element(runners_, {}, &Runner::best) - runners_.begin();
}

bool CandidateRace::needsMoreLaunches(const Runner& runner) const {
  if (runner.launches < kLeastLaunches) return true;
  if (runner.launches >= kMostLaunches) return false;
  const bool hopeless = runner.best > kHopelessRatio * runners_[leader()].best;
  // Judged by the best time, since one launch that was interrupted would use up the whole allowance.
  return runner.best * runner.launches < (hopeless ? kEnoughSeconds / 4 : kEnoughSeconds);
}

}  // namespace lockstep
