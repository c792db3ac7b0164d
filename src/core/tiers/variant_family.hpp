#pragma once

#include <list>
#include <mutex>
#include <optional>

#include "core/background_builds.hpp"
#include "core/tiers/candidate_race.hpp"
#include "core/tiers/duration_forecast.hpp"
#include "core/tiers/launch_history.hpp"
#include "core/tiers/tuning_notes.hpp"
#include "core/tiers/variant.hpp"

namespace lockstep {

/// A general variant, and the tuned ones that its launches have earned. It picks one for each launch, and orders new
/// ones in the background. Any number of threads may call it at once.
class VariantFamily : public std::enable_shared_from_this<VariantFamily> {
  struct Specialization;

 public:
  /// The most tuned variants that one process builds, not counting rival candidates.
  static constexpr unsigned kMaxSpecializations = 8;

  /// One launch's use of the family.
  struct Turn {
    const Variant* variant = nullptr;
    double expectedSeconds = 0;   ///< on one thread; may be DurationForecast::kUnknown
    bool mayBeOvertaken = false;  ///< if so, a long launch should call checkIn()
    Specialization* specialization = nullptr;
    /// If there are any, the launch's parts should go to them in turn, in place of `variant`.
    std::span<const std::unique_ptr<Variant>> rivals;
    uint32_t firstRival = 0;
  };

  struct Timing {
    double busy = 0;                   ///< summed over the threads
    double reported = 0;               ///< the part of `busy` that checkIn() has heard of
    std::vector<double> rivalSeconds;  ///< empty unless the turn's rivals ran
    bool isMeasured = true;            ///< if not, `busy` is the forecast
  };

  /// If `tunes` is false, `general` runs all launches.
  VariantFamily(std::shared_ptr<const VariantSource> source, VariantSpec spec, std::unique_ptr<Variant> general,
                bool tunes);

  const Assumptions& assumptions() const { return spec_.assumptions; }
  const Variant& general() const { return *general_; }
  bool isTiny(const Launch& launch);

  Turn begin(const Launch& launch);
  /// Reports running time in mid-launch. Returns the best variant for the rest.
  const Variant& checkIn(const Launch& launch, double busySeconds);
  void end(const Turn& turn, const Launch& launch, const Timing& timing);

 private:
  enum class Stage : uint8_t {
    Remembered,  ///< from the notes of an earlier process, and not loaded yet
    Building,    ///< its first candidate
    Failed,      ///< so that it is not ordered again
    Unrivalled,  ///< runs candidate 0, and the others are yet to be earned
    BuildingRivals,
    Racing,
    Settled,
  };

  struct Specialization {
    TuningNote note;
    Stage stage = Stage::Building;
    const Variant* best = nullptr;  ///< null until one can run
    std::vector<std::unique_ptr<Variant>> candidates;
    std::optional<CandidateRace> race;
    double unrewardedSeconds = 0;
    double servedSeconds = 0;
    std::shared_ptr<BuildDemand> demand;  ///< while a build is ordered
    double secondsSinceNeeded = 0;        ///< that the kernel has run since a launch that this build is for
  };

  // These need `mutex_` held.
  Specialization& insert(TuningNote note, Stage stage);
  Specialization* select(const Launch& launch);
  void charge(Specialization* serving, const Launch& launch, double seconds);
  void reward(Specialization* serving, const Launch& launch);
  void callOffUnneededBuilds();
  Assumptions wantedFor(const Launch& launch) const;
  void order(Specialization& specialization, uint32_t firstCandidate, uint32_t count);
  void install(Specialization& specialization, std::vector<std::unique_ptr<Variant>> variants);
  void withdraw(Specialization& specialization);
  void settle(Specialization& specialization);
  void storeNotes() const;

  const std::shared_ptr<const VariantSource> source_;
  const VariantSpec spec_;
  const std::unique_ptr<Variant> general_;
  const bool tunes_;
  const TierPolicy policy_;
  /// The running time that earns a build.
  const double price_;

  std::mutex mutex_;
  LaunchHistory history_;
  DurationForecast forecast_;
  std::list<Specialization> specializations_;  ///< those that assume the most come first
  double unrewardedSeconds_ = 0;               ///< spent in the general variant
  unsigned orderedCount_ = 0;
  unsigned calledOffCount_ = 0;
};

}  // namespace lockstep
