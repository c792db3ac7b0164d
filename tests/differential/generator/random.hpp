#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace lockstep::differential {

/// SplitMix64. The standard distributions differ between libraries, and a seed must mean one kernel everywhere.
class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) { state_ = bits(); }

  uint64_t bits() {
    uint64_t mixed = state_ += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94D049BB133111EB;
    return mixed ^ (mixed >> 31);
  }

  int64_t below(int64_t count) { return static_cast<int64_t>(bits() % static_cast<uint64_t>(count)); }
  int64_t between(int64_t least, int64_t most) { return least + below(most - least + 1); }
  bool percent(int chance) { return below(100) < chance; }

  template <typename T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int64_t>(choices.size()))];
  }

  template <typename T>
  const T& pick(const std::vector<T>& choices) {
    return choices[below(static_cast<int64_t>(choices.size()))];
  }

  /// Favours the end of the list, where a scope keeps what was declared last.
  template <typename T>
  const T& pickRecent(const std::vector<T>& choices) {
    size_t at = choices.size() - 1;
    if (percent(50)) return pick(choices);
    while (at > 0 && percent(50)) --at;
    return choices[at];
  }

 private:
  uint64_t state_;
};

}  // namespace lockstep::differential
