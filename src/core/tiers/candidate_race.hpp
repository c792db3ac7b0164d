#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <random>
#include <vector>

namespace lockstep {

/// Finds the fastest of some equivalent variants, by giving each a share of the real launches.
/// Noise only ever adds time, so it compares each candidate's best launch, among launches of one size.
class CandidateRace {
 public:
  explicit CandidateRace(uint32_t candidateCount) : runners_(candidateCount) {}

  /// The candidate to time on a launch of `items` work-items; nothing if that is unlike the launches timed so far.
  std::optional<uint32_t> enter(uint64_t items);
  void record(uint32_t candidate, uint64_t items, double seconds);

  std::optional<uint32_t> winner() const { return winner_; }
  double bestSeconds(uint32_t candidate) const { return runners_[candidate].best; }

 private:
  struct Runner {
    double best = std::numeric_limits<double>::infinity();
    uint32_t launches = 0;
  };

  uint32_t leader() const;
  bool needsMoreLaunches(const Runner& runner) const;

  std::vector<Runner> runners_;
  std::optional<uint32_t> winner_;
  uint64_t items_ = 0;  ///< of the launches that are timed
  uint32_t unlikeInARow_ = 0;
  uint32_t restarts_ = 0;
  /// Taking strict turns could fall in step with a cycle of cheap and costly launches.
  std::minstd_rand turns_;
};

}  // namespace lockstep
