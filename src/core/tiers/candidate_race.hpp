#pragma once

#include <cstdint>
#include <optional>
#include <random>
#include <span>
#include <vector>

#include "core/tiers/tier_policy.hpp"

namespace lockstep {

/// Finds the fastest of some equivalent variants by dealing out the parts of real launches among them, in turn.
/// Each gets a like share of cheap and costly launches, so their total times can be compared. Over a round, which has
/// as many launches as there are candidates, each also gets every part of the range once.
class CandidateRace {
 public:
  explicit CandidateRace(uint32_t candidateCount, const RaceRules& rules = {})
      : rules_(rules), totals_(candidateCount) {}

  /// The candidate that gets the first part of the next launch.
  uint32_t deal();
  /// `seconds` has each candidate's time in one launch, by a clock that stands while its thread is not running.
  void record(std::span<const double> seconds);

  std::optional<uint32_t> winner() const { return winner_; }
  double totalSeconds(uint32_t candidate) const { return totals_[candidate]; }

 private:
  bool hasSeenEnough(uint64_t rounds) const;

  RaceRules rules_;
  std::vector<double> totals_;
  std::optional<uint32_t> winner_;
  uint64_t dealt_ = 0;
  uint64_t recorded_ = 0;
  uint32_t opener_ = 0;
  /// Picks who opens each round; a fixed order could fall in step with a cycle of cheap and costly launches.
  std::minstd_rand openers_;
};

}  // namespace lockstep
