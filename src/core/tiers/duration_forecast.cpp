#include "core/tiers/duration_forecast.hpp"

#include <bit>

namespace lockstep {
namespace {

/// How fast a long launch is forgotten. Slowly, so that a kernel that is long now and then keeps all its threads.
constexpr double kDecay = 0.85;
/// A launch up to this long, after this many tiny ones in a row, is put down to an interrupt.
constexpr double kInterruptSeconds = 200e-6;
constexpr uint64_t kTrustedStreak = 16;
constexpr size_t kMostWords = 64;

}  // namespace

DurationForecast::DurationForecast(const KernelInfo& kernel) {
  for (const ArgInfo& arg : kernel.args) {
    if (arg.kind != ArgKind::Value) continue;
    for (uint32_t at = 0; at < arg.size && words_.size() < kMostWords; at += sizeof(uint32_t)) {
      words_.push_back({.offset = arg.offset + at});
    }
  }
}

double DurationForecast::seconds(const Launch& launch) const {
  const double seconds = secondsPerItem_ * static_cast<double>(launch.itemCount());
  const auto isLarger = [&](ArgumentWord word) { return launch.word(word.offset) > word.tinyBits; };
  return seconds <= kTinySeconds && std::ranges::any_of(words_, isLarger) ? kUnknown : seconds;
}

void DurationForecast::record(const Launch& launch, double seconds) {
  const bool wasInterrupted = seconds > kTinySeconds && seconds <= kInterruptSeconds && tinyStreak_ >= kTrustedStreak;
  tinyStreak_ = seconds <= kTinySeconds ? tinyStreak_ + 1 : 0;
  if (wasInterrupted) return;
  const double measured = seconds / static_cast<double>(launch.itemCount());
  secondsPerItem_ = secondsPerItem_ == kUnknown ? measured : std::max(measured, secondsPerItem_ * kDecay);
  if (seconds > kTinySeconds) return;
  for (ArgumentWord& word : words_) {
    word.tinyBits |= static_cast<uint32_t>((uint64_t{1} << std::bit_width(launch.word(word.offset))) - 1);
  }
}

}  // namespace lockstep
