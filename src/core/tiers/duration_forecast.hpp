#pragma once

#include <limits>
#include <vector>

#include "core/launch.hpp"
#include "protocol/kernel_info.hpp"

namespace lockstep {

/// Guesses from earlier launches how long one will take, erring on the long side.
class DurationForecast {
 public:
  static constexpr double kUnknown = std::numeric_limits<double>::infinity();
  /// A launch that one thread finishes in this time gains nothing from others.
  static constexpr double kTinySeconds = 8e-6;

  explicit DurationForecast(const KernelInfo& kernel);

  /// The time on one thread, or kUnknown.
  double seconds(const Launch& launch) const;
  void record(const Launch& launch, double seconds);

 private:
  /// Any argument may be a loop's bound, so a launch is tiny only if none is much larger than in tiny ones before.
  struct ArgumentWord {
    uint32_t offset = 0;
    uint32_t tinyBits = 0;  ///< all bits up to the highest one seen in a tiny launch
  };

  std::vector<ArgumentWord> words_;
  double secondsPerItem_ = kUnknown;
  uint64_t tinyStreak_ = 0;
};

}  // namespace lockstep
