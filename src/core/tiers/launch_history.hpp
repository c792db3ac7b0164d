#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/launch.hpp"

namespace lockstep {

/// Follows some words of a kernel's launch blocks, to tell which are worth compiling in.
class LaunchHistory {
 public:
  /// How sure it must be that a word will have its value again.
  enum class Evidence : uint8_t {
    Recurs,    ///< the word has only this value, comes back to it among a few others, or has settled on it
    Constant,  ///< no launch has had another value
  };

  /// A word that has changed often counts as settled once it has kept a value for `settlingSeconds` of running.
  LaunchHistory(std::span<const uint32_t> offsets, double settlingSeconds);

  void record(const Launch& launch);
  void addRunningTime(double seconds) { seconds_ += seconds; }

  /// `base`, and whatever else holds for `launch` with that evidence. The launch must have been recorded.
  Assumptions extend(Assumptions base, const Launch& launch, Evidence evidence) const;

 private:
  static constexpr size_t kMaxRecurringValues = 3;

  struct Word {
    uint32_t offset = 0;
    uint32_t latest = 0;
    uint64_t latestSinceLaunch = 0;
    double latestSinceSeconds = 0;
    uint32_t valueCount = 0;  ///< stops at one more than `values` can hold
    std::array<uint32_t, kMaxRecurringValues> values{};
    std::array<bool, kMaxRecurringValues> repeated{};
  };

  static void countValue(Word& word, uint32_t value);
  bool recurs(const Word& word, uint32_t value) const;

  std::vector<Word> words_;
  uint32_t constantFacts_ = ~0U;
  uint64_t launches_ = 0;
  double seconds_ = 0;
  double settlingSeconds_;
};

}  // namespace lockstep
