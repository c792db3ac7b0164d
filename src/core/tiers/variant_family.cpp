#include "core/tiers/variant_family.hpp"

#include <bit>
#include <future>

#include "core/tiers/variant_log.hpp"

namespace lockstep {
namespace {

/// Lets a kernel earn its tuning by being launched often, however short it is.
constexpr double kSecondsCreditedPerLaunch = 20e-6;
/// In prices: how long a word that used to change must hold still to be compiled in again.
constexpr double kSettlingPrices = 4;
constexpr long kMaxBuildsAtOnce = 2;
/// Rivals are built once candidate 0 has run for this part of the time that they will take to build.
constexpr double kRivalPrice = 0.5;
/// The part of a kernel's time that a first tuned variant usually saves, and that its rivals then do.
constexpr double kTuningGain = 0.5;
constexpr double kRivalGain = 0.05;
/// In prices: how long the kernel must have run without a build's launches for that to be called off.
constexpr double kUnneededPrices = 2;
/// Or an application that alternates between long phases might never see a build finished.
constexpr unsigned kMostCalledOff = 8;

size_t specificity(const Assumptions& assumptions) {
  return assumptions.words.size() + std::popcount(assumptions.facts);
}

/// Null on failure; the kernel then just keeps the variants that it has.
std::unique_ptr<Variant> obtainCandidate(const VariantSource& source, VariantSpec spec, uint32_t later,
                                         const std::stop_token& stop) {
  spec.candidate += later;
  try {
    if (!stop.stop_requested()) return source.obtain(spec, stop);
  } catch (const std::exception& error) {
    if (!stop.stop_requested()) logVariant(source.kernel(), spec, error.what());
  }
  return nullptr;
}

/// Up to the first that fails or does not exist.
std::vector<std::unique_ptr<Variant>> obtainCandidates(const VariantSource& source, const VariantSpec& spec,
                                                       uint32_t count, const std::stop_token& stop) {
  // The second policy is for when no thread can be started.
  const std::launch sideBySide = std::launch::async | std::launch::deferred;
  const std::launch manner = source.policy().candidatesAtOnce > 1 ? sideBySide : std::launch::deferred;
  std::stop_source needless;
  const std::stop_callback passOn(stop, [&] { needless.request_stop(); });
  std::vector<std::future<std::unique_ptr<Variant>>> builds(count);
  for (uint32_t i = 0; i < count; ++i) {
    builds[i] = std::async(manner, [&, i] { return obtainCandidate(source, spec, i, needless.get_token()); });
  }
  std::vector<std::unique_ptr<Variant>> variants;
  for (auto& build : builds) {
    std::unique_ptr<Variant> variant = build.get();
    if (!variant) break;
    const uint32_t existing = variants.emplace_back(std::move(variant))->candidateCount;
    if (spec.candidate + variants.size() >= existing) break;
  }
  needless.request_stop();
  return variants;
}

}  // namespace

VariantFamily::VariantFamily(std::shared_ptr<const VariantSource> source, VariantSpec spec,
                             std::unique_ptr<Variant> general, bool tunes)
    : source_(std::move(source)),
      spec_(std::move(spec)),
      general_(std::move(general)),
      tunes_(tunes),
      policy_(source_->policy()),
      price_(policy_.priceInQuickBuilds * general_->buildSeconds),
      history_(general_->usefulWords, kSettlingPrices * price_),
      forecast_(source_->kernel()) {
  if (!tunes_) return;
  for (TuningNote& note : loadTuningNotes(source_->keyOf(spec_))) insert(std::move(note), Stage::Remembered);
}

bool VariantFamily::isTiny(const Launch& launch) {
  const std::scoped_lock lock(mutex_);
  return forecast_.seconds(launch) <= DurationForecast::kTinySeconds;
}

VariantFamily::Turn VariantFamily::begin(const Launch& launch) {
  const std::scoped_lock lock(mutex_);
  history_.record(launch);
  Turn turn{.expectedSeconds = forecast_.seconds(launch), .specialization = select(launch)};
  Specialization* chosen = turn.specialization;
  if (chosen == nullptr) {
    turn.variant = general_.get();
    turn.mayBeOvertaken = tunes_;
    return turn;
  }
  if (chosen->stage == Stage::Racing) {
    turn.rivals = chosen->candidates;
    turn.firstRival = chosen->race->deal();
  }
  turn.variant = chosen->best;
  return turn;
}

const Variant& VariantFamily::checkIn(const Launch& launch, double busySeconds) {
  const std::scoped_lock lock(mutex_);
  if (const Specialization* ready = select(launch)) return *ready->best;
  charge(nullptr, launch, busySeconds);
  return *general_;
}

void VariantFamily::end(const Turn& turn, const Launch& launch, const Timing& timing) {
  const std::scoped_lock lock(mutex_);
  if (timing.isMeasured) forecast_.record(launch, timing.busy);
  if (!tunes_) return;
  Specialization* served = turn.specialization;
  if (!timing.rivalSeconds.empty() && served->stage == Stage::Racing) {
    served->race->record(timing.rivalSeconds);
    if (served->race->winner()) settle(*served);
  }
  if (served == nullptr && timing.busy >= policy_.earningLaunchSeconds) unrewardedSeconds_ = price_;
  charge(served, launch, timing.busy - timing.reported + kSecondsCreditedPerLaunch);
}

VariantFamily::Specialization& VariantFamily::insert(TuningNote note, Stage stage) {
  const auto place = std::ranges::find_if(specializations_, [&](const Specialization& other) {
    return specificity(other.note.assumptions) < specificity(note.assumptions);
  });
  return *specializations_.insert(place, {.note = std::move(note), .stage = stage});
}

VariantFamily::Specialization* VariantFamily::select(const Launch& launch) {
  for (auto next = specializations_.begin(); next != specializations_.end();) {
    const auto current = next++;
    if (!current->note.assumptions.holdFor(launch)) continue;
    if (current->stage == Stage::Remembered) {
      auto variant = source_->load({Tier::Tuned, current->note.candidate, current->note.assumptions});
      if (!variant) {
        specializations_.erase(current);
        continue;
      }
      current->best = current->candidates.emplace_back(std::move(variant)).get();
      current->stage = current->note.isWinner ? Stage::Settled : Stage::Unrivalled;
    }
    if (current->best != nullptr) return &*current;
  }
  return nullptr;
}

void VariantFamily::charge(Specialization* serving, const Launch& launch, double seconds) {
  history_.addRunningTime(seconds);
  for (Specialization& each : specializations_) {
    if (!each.demand) continue;
    const bool isNeeded = each.note.assumptions.holdFor(launch);
    if (isNeeded) each.demand->add(seconds);
    each.secondsSinceNeeded = isNeeded ? 0 : each.secondsSinceNeeded + seconds;
  }
  if (serving != nullptr) serving->servedSeconds += seconds;
  double& unrewarded = serving != nullptr ? serving->unrewardedSeconds : unrewardedSeconds_;
  unrewarded += seconds;
  if (unrewarded < price_) return;
  unrewarded = 0;
  reward(serving, launch);
}

/// The launch that happens to complete the price decides what is built, so each kind of launch gets its turn in
/// proportion to the time that it takes.
void VariantFamily::reward(Specialization* serving, const Launch& launch) {
  callOffUnneededBuilds();
  const auto isBeingBuilt = [](const Specialization& each) {
    return each.stage == Stage::Building && !each.demand->stop.stop_requested();
  };
  if (std::ranges::count_if(specializations_, isBeingBuilt) >= kMaxBuildsAtOnce) return;

  Assumptions wanted = wantedFor(launch);
  const bool isCovered = std::ranges::any_of(specializations_, [&](const Specialization& known) {
    return known.note.assumptions.holdFor(launch) && known.note.assumptions.imply(wanted);
  });
  if (!isCovered && orderedCount_ < kMaxSpecializations) {
    ++orderedCount_;
    order(insert({std::move(wanted)}, Stage::Building), 0, policy_.candidatesAtOnce);
  } else if (serving != nullptr && serving->stage == Stage::Unrivalled) {
    const auto built = static_cast<uint32_t>(serving->candidates.size());
    const uint32_t rivals = serving->best->candidateCount - built;
    if (serving->servedSeconds < kRivalPrice * rivals * serving->best->buildSeconds) return;
    serving->stage = Stage::BuildingRivals;
    order(*serving, built, rivals);
  }
}

void VariantFamily::callOffUnneededBuilds() {
  for (Specialization& each : specializations_) {
    const bool isUnneeded = each.demand && each.secondsSinceNeeded >= kUnneededPrices * price_;
    if (isUnneeded && calledOffCount_ < kMostCalledOff && each.demand->stop.request_stop()) ++calledOffCount_;
  }
}

/// The last two variants get more and more general, so that every launch can have a tuned one in the end.
Assumptions VariantFamily::wantedFor(const Launch& launch) const {
  const unsigned remaining = kMaxSpecializations - orderedCount_;
  if (remaining <= 1) return assumptions();
  using enum LaunchHistory::Evidence;
  return history_.extend(assumptions(), launch, remaining == 2 ? Constant : Recurs);
}

void VariantFamily::order(Specialization& specialization, uint32_t firstCandidate, uint32_t count) {
  const VariantSpec spec{Tier::Tuned, firstCandidate, specialization.note.assumptions};
  // A build does not keep the family alive, so releasing a program frees its code at once.
  auto build = [weak = weak_from_this(), source = source_, &specialization, spec, count](const std::stop_token& stop) {
    if (weak.expired()) return;
    auto variants = obtainCandidates(*source, spec, count, stop);
    const auto family = weak.lock();
    if (!family) return;
    const std::scoped_lock lock(family->mutex_);
    if (variants.size() < count && stop.stop_requested()) {
      family->withdraw(specialization);
    } else {
      family->install(specialization, std::move(variants));
    }
  };
  specialization.demand = std::make_shared<BuildDemand>(firstCandidate == 0 ? kTuningGain : kRivalGain);
  specialization.demand->add(price_);
  specialization.secondsSinceNeeded = 0;
  if (!buildInBackground(std::move(build), specialization.demand)) install(specialization, {});
}

/// Undoes an order, which may then be earned again.
void VariantFamily::withdraw(Specialization& specialization) {
  if (specialization.stage == Stage::BuildingRivals) {
    specialization.demand = nullptr;
    specialization.stage = Stage::Unrivalled;
  } else {
    --orderedCount_;
    specializations_.remove_if([&](const Specialization& each) { return &each == &specialization; });
  }
}

void VariantFamily::install(Specialization& specialization, std::vector<std::unique_ptr<Variant>> variants) {
  specialization.demand = nullptr;
  auto& candidates = specialization.candidates;
  std::ranges::move(variants, std::back_inserter(candidates));
  const bool hasAllRivals = candidates.size() > 1 && candidates.size() == candidates.front()->candidateCount;
  if (specialization.stage == Stage::BuildingRivals || hasAllRivals) {
    specialization.best = candidates.front().get();
    specialization.race.emplace(candidates.size(), policy_.race);
    specialization.stage = Stage::Racing;
  } else if (candidates.empty()) {
    specialization.stage = Stage::Failed;
  } else {
    specialization.best = candidates.front().get();
    specialization.note.isWinner = specialization.best->candidateCount == 1;
    specialization.stage = specialization.note.isWinner ? Stage::Settled : Stage::Unrivalled;
    storeNotes();
  }
}

void VariantFamily::settle(Specialization& specialization) {
  TuningNote& note = specialization.note;
  note.candidate = *specialization.race->winner();
  note.isWinner = true;
  specialization.best = specialization.candidates[note.candidate].get();
  specialization.stage = Stage::Settled;
  storeNotes();

  std::string times = "wins among";
  for (uint32_t candidate = 0; candidate < specialization.candidates.size(); ++candidate) {
    times +=
        " #" + std::to_string(candidate) + " (" + formatSeconds(specialization.race->totalSeconds(candidate)) + ')';
  }
  logVariant(source_->kernel(), {Tier::Tuned, note.candidate, note.assumptions}, times);
}

/// Those that this process has used push out those that it has not.
void VariantFamily::storeNotes() const {
  std::vector<TuningNote> notes;
  for (const Specialization& each : specializations_) {
    if (each.best != nullptr) notes.push_back(each.note);
  }
  for (const Specialization& each : specializations_) {
    if (each.stage == Stage::Remembered) notes.push_back(each.note);
  }
  notes.resize(std::min<size_t>(notes.size(), 2 * kMaxSpecializations));
  storeTuningNotes(source_->keyOf(spec_), notes);
}

}  // namespace lockstep
