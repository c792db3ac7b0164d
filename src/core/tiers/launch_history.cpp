#include "core/tiers/launch_history.hpp"

namespace lockstep {
namespace {

/// However long they take, fewer equal launches than this may be one step of an outer loop.
constexpr uint64_t kSettlingLaunches = 8;

}  // namespace

LaunchHistory::LaunchHistory(std::span<const uint32_t> offsets, double settlingSeconds)
    : settlingSeconds_(settlingSeconds) {
  for (const uint32_t offset : offsets) words_.push_back({.offset = offset});
}

void LaunchHistory::record(const Launch& launch) {
  constantFacts_ &= launch.facts;
  for (Word& word : words_) {
    const uint32_t value = launch.word(word.offset);
    if (value != word.latest || launches_ == 0) {
      word.latest = value;
      word.latestSinceLaunch = launches_;
      word.latestSinceSeconds = seconds_;
      countValue(word, value);
    } else if (word.latestSinceLaunch + 1 == launches_) {
      countValue(word, value);
    }
  }
  ++launches_;
}

void LaunchHistory::countValue(Word& word, uint32_t value) {
  if (word.valueCount > kMaxRecurringValues) return;
  for (size_t i = 0; i < word.valueCount; ++i) {
    if (word.values[i] == value) {
      word.repeated[i] = true;
      return;
    }
  }
  if (word.valueCount < kMaxRecurringValues) word.values[word.valueCount] = value;
  ++word.valueCount;
}

bool LaunchHistory::recurs(const Word& word, uint32_t value) const {
  if (word.valueCount <= kMaxRecurringValues) {
    return word.repeated[std::ranges::find(word.values, value) - word.values.begin()];
  }
  return value == word.latest && launches_ - word.latestSinceLaunch >= kSettlingLaunches &&
         seconds_ - word.latestSinceSeconds >= settlingSeconds_;
}

Assumptions LaunchHistory::extend(Assumptions base, const Launch& launch, Evidence evidence) const {
  base.facts |= evidence == Evidence::Constant ? constantFacts_ : launch.facts;
  for (const Word& word : words_) {
    const uint32_t value = launch.word(word.offset);
    if (word.valueCount == 1 || (evidence == Evidence::Recurs && recurs(word, value))) base.add({word.offset, value});
  }
  return base;
}

}  // namespace lockstep
