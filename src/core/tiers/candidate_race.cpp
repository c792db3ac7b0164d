#include "core/tiers/candidate_race.hpp"

#include <algorithm>
#include <numeric>

namespace lockstep {
namespace {

/// A lead of this much over all others ends a race, once the leader's time is more than noise.
constexpr double kPlainLead = 2;
constexpr uint64_t kLeastRoundsForLead = 3;
constexpr double kLeastSecondsForLead = 2e-3;
/// Candidate 0 is the cost model's choice, and loses only to a clear gain.
constexpr double kClearGain = 0.97;

}  // namespace

uint32_t CandidateRace::deal() {
  if (dealt_ % totals_.size() == 0) opener_ = openers_() % totals_.size();
  return (opener_ + dealt_++) % totals_.size();
}

void CandidateRace::record(std::span<const double> seconds) {
  if (winner_) return;
  std::ranges::transform(totals_, seconds, totals_.begin(), std::plus());
  if (++recorded_ % totals_.size() != 0) return;

  const uint64_t rounds = recorded_ / totals_.size();
  const auto fastest = std::ranges::min_element(totals_);
  if (rounds == 1 && *fastest < rules_.coldStartSeconds) {
    std::ranges::fill(totals_, 0);
  } else if (hasSeenEnough(rounds)) {
    winner_ = *fastest < kClearGain * totals_[0] ? fastest - totals_.begin() : 0;
  }
}

bool CandidateRace::hasSeenEnough(uint64_t rounds) const {
  const double least = std::ranges::min(totals_);
  const bool hasPlainLead =
      std::ranges::count_if(totals_, [&](double total) { return total < kPlainLead * least; }) == 1;
  if (hasPlainLead && rounds >= kLeastRoundsForLead && least >= kLeastSecondsForLead) return true;
  const double mean = std::reduce(totals_.begin(), totals_.end()) / static_cast<double>(totals_.size());
  return (rounds >= rules_.leastRounds && mean >= rules_.leastSecondsEach) || rounds >= rules_.mostRounds ||
         mean >= rules_.mostSecondsEach;
}

}  // namespace lockstep
