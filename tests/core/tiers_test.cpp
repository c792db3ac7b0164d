// The tiers' policy, on a device whose variants are only their specs and whose launches take the time that a test says.
#include <gmock/gmock.h>

#include <latch>
#include <thread>

#include "core/background_builds.hpp"
#include "core/error.hpp"
#include "core/kernel_cache.hpp"
#include "core/tiers/variant_family.hpp"

namespace lockstep {
namespace {

using testing::ElementsAre;

constexpr uint32_t kA = sizeof(LaunchHeader);
constexpr uint32_t kB = kA + sizeof(uint32_t);
constexpr double kQuickBuildSeconds = 0.01;
constexpr double kLongSeconds = 1;

void finishBuilds() {
  while (isBuildingInBackground()) std::this_thread::yield();
}

struct FakeVariant : Variant {
  VariantSpec spec;
};

class FakeSource : public VariantSource {
 public:
  const KernelInfo& kernel() const override { return kernel_; }
  Hash keyOf(const VariantSpec& /*spec*/) const override { return key_; }

  std::unique_ptr<Variant> load(const VariantSpec& spec) const override {
    const std::scoped_lock lock(mutex_);
    const bool isCached = std::ranges::any_of(built, [&](const VariantSpec& other) {
      return other.candidate == spec.candidate && other.assumptions == spec.assumptions;
    });
    return isCached ? make(spec) : nullptr;
  }

  std::unique_ptr<Variant> build(const VariantSpec& spec, const std::stop_token& stop) const override {
    if (spec.assumptions.facts == endlessFacts) {
      while (!stop.stop_requested()) std::this_thread::yield();
      fail(CL_OUT_OF_RESOURCES, "the build was stopped");
    }
    const std::scoped_lock lock(mutex_);
    built.push_back(spec);
    require(!fails, CL_OUT_OF_RESOURCES, "the compiler was killed");
    return make(spec);
  }

  std::unique_ptr<Variant> make(const VariantSpec& spec) const {
    auto variant = std::make_unique<FakeVariant>();
    variant->spec = spec;
    variant->usefulWords = {kA, kB};
    variant->candidateCount = candidateSlowness.size();
    variant->buildSeconds = kQuickBuildSeconds;
    return variant;
  }

  std::vector<double> candidateSlowness{1};
  bool fails = false;
  std::atomic<uint32_t> endlessFacts = ~0U;  ///< a build with these runs until it is stopped
  mutable std::vector<VariantSpec> built;

 private:
  mutable std::mutex mutex_;
  static inline int serial = 0;
  KernelInfo kernel_{.name = "fake", .args = {{.offset = kA, .size = 4}, {.offset = kB, .size = 4}}};
  Hash key_ = cacheKey({"fake", std::to_string(++serial)});
};

class TiersTest : public testing::Test {
 protected:
  TiersTest() { restart(); }

  /// As a new process would, with the cache as it is.
  void restart() { family_ = std::make_shared<VariantFamily>(source_, VariantSpec{}, source_->make({}), true); }

  Launch launchOf(uint32_t a, uint32_t b) {
    block_.a = a;
    block_.b = b;
    return {reinterpret_cast<const std::byte*>(&block_), facts_};
  }

  /// Returns the spec of the variant that ran.
  VariantSpec launch(uint32_t a, uint32_t b, double seconds = kLongSeconds) {
    const Launch next = launchOf(a, b);
    const VariantFamily::Turn turn = family_->begin(next);
    VariantSpec spec = static_cast<const FakeVariant*>(turn.variant)->spec;
    EXPECT_TRUE(spec.assumptions.holdFor(next));
    VariantFamily::Timing timing{.busy = seconds * source_->candidateSlowness[spec.candidate]};
    for (size_t rival = 0; rival < turn.rivals.size(); ++rival) {
      timing.rivalSeconds.push_back(seconds * source_->candidateSlowness[rival] / turn.rivals.size());
    }
    family_->end(turn, next, timing);
    finishBuilds();
    return spec;
  }

  std::vector<KnownWord> wordsKnownTo(uint32_t a, uint32_t b) { return launch(a, b, 0).assumptions.words; }

  struct {
    LaunchHeader header{.globalSize = {100, 1, 1}};
    uint32_t a = 0;
    uint32_t b = 0;
  } block_;
  uint32_t facts_ = kZeroOffset;
  std::shared_ptr<FakeSource> source_ = std::make_shared<FakeSource>();
  std::shared_ptr<VariantFamily> family_;
};

TEST_F(TiersTest, ShortLaunchesEarnATunedVariantOnlyInNumbers) {
  for (int i = 0; i < 100; ++i) EXPECT_EQ(launch(1, 2, 1e-6).tier, Tier::Quick);
  for (int i = 0; i < 5000; ++i) launch(1, 2, 1e-6);
  EXPECT_EQ(launch(1, 2).assumptions, (Assumptions{kZeroOffset, {{kA, 1}, {kB, 2}}}));
  EXPECT_EQ(source_->built.size(), 1U);
}

TEST_F(TiersTest, TunedVariantTakesOverWithinTheFirstLaunch) {
  const Launch first = launchOf(1, 2);
  EXPECT_TRUE(family_->begin(first).mayBeOvertaken);
  EXPECT_EQ(&family_->checkIn(first, kLongSeconds), &family_->general());
  finishBuilds();
  EXPECT_THAT(static_cast<const FakeVariant&>(family_->checkIn(first, 0)).spec.assumptions.words,
              ElementsAre(KnownWord{kA, 1}, KnownWord{kB, 2}));
}

TEST_F(TiersTest, WordThatKeepsChangingStaysAnArgumentUntilItSettles) {
  for (uint32_t step = 0; step < 50; ++step) launch(step, 7);
  EXPECT_THAT(wordsKnownTo(50, 7), ElementsAre(KnownWord{kB, 7}));
  EXPECT_EQ(source_->built.size(), 2U);
  for (int i = 0; i < 10; ++i) launch(99, 7);
  EXPECT_THAT(wordsKnownTo(99, 7), ElementsAre(KnownWord{kA, 99}, KnownWord{kB, 7}));
}

TEST_F(TiersTest, TwoLaunchSitesGetAVariantEach) {
  for (uint32_t step = 0; step < 100; ++step) {
    launch(step, 0, 0.001);
    launch(step, 1, 0.0013);
  }
  EXPECT_THAT(wordsKnownTo(100, 0), ElementsAre(KnownWord{kB, 0}));
  EXPECT_THAT(wordsKnownTo(100, 1), ElementsAre(KnownWord{kB, 1}));
  EXPECT_EQ(source_->built.size(), 2U);
}

TEST_F(TiersTest, FactThatStopsHoldingIsNotReliedOn) {
  launch(1, 2);
  facts_ = 0;
  EXPECT_EQ(launch(1, 2).tier, Tier::Quick);
  EXPECT_EQ(launch(1, 2).tier, Tier::Tuned);
}

TEST_F(TiersTest, VariantsAreBoundedAndTheLastServesAllLaunches) {
  for (uint32_t phase = 0; phase < 30; ++phase) {
    for (int i = 0; i < 12; ++i) launch(phase, phase / 20);
  }
  EXPECT_LE(source_->built.size(), VariantFamily::kMaxSpecializations);
  EXPECT_EQ(launch(1234, 5678).tier, Tier::Tuned);
}

TEST_F(TiersTest, FailedBuildIsNotRepeated) {
  source_->fails = true;
  for (int i = 0; i < 10; ++i) EXPECT_EQ(launch(1, 2).tier, Tier::Quick);
  EXPECT_EQ(source_->built.size(), 1U);
}

TEST_F(TiersTest, BuildIsCalledOffWhenItsLaunchesStopAndCanBeEarnedAgain) {
  source_->endlessFacts = kZeroOffset;
  family_->begin(launchOf(1, 2));
  family_->checkIn(launchOf(1, 2), kLongSeconds);
  facts_ = kUniformGroups;
  launch(1, 2);
  EXPECT_EQ(launch(1, 2).tier, Tier::Tuned);

  source_->endlessFacts = ~0U;
  facts_ = kZeroOffset;
  launch(1, 2);
  EXPECT_EQ(launch(1, 2).tier, Tier::Tuned);
}

TEST_F(TiersTest, FastestCandidateWinsAndTheNextProcessStartsWithIt) {
  source_->candidateSlowness = {1, 1.2, 0.7};
  for (int i = 0; i < 12; ++i) launch(1, 2);
  for (int i = 0; i < 5; ++i) EXPECT_EQ(launch(1, 2).candidate, 2U);
  restart();
  EXPECT_EQ(launch(1, 2).candidate, 2U);
  EXPECT_EQ(source_->built.size(), 3U);
}

TEST_F(TiersTest, NextProcessFinishesARaceThatWasCutShort) {
  source_->candidateSlowness = {1, 0.5};
  launch(1, 2);
  restart();
  EXPECT_EQ(launch(1, 2).tier, Tier::Tuned);
  for (int i = 0; i < 8; ++i) launch(1, 2);
  EXPECT_EQ(launch(1, 2).candidate, 1U);
}

TEST_F(TiersTest, RememberedVariantThatLeftTheCacheIsEarnedAgain) {
  launch(1, 2);
  source_->built.clear();
  restart();
  EXPECT_EQ(launch(1, 2).tier, Tier::Quick);
  EXPECT_EQ(launch(1, 2).tier, Tier::Tuned);
}

TEST_F(TiersTest, LaunchIsTinyOnlyIfLikeOnesWere) {
  EXPECT_FALSE(family_->isTiny(launchOf(5, 0)));
  launch(5, 0, 1e-6);
  EXPECT_TRUE(family_->isTiny(launchOf(6, 0)));
  EXPECT_FALSE(family_->isTiny(launchOf(1000, 0)));
  block_.header.globalSize[0] *= 100;
  EXPECT_FALSE(family_->isTiny(launchOf(5, 0)));
}

TEST_F(TiersTest, OneInterruptDoesNotEndAStreakOfTinyLaunches) {
  for (int i = 0; i < 20; ++i) launch(5, 0, 1e-6);
  launch(5, 0, 50e-6);
  EXPECT_TRUE(family_->isTiny(launchOf(5, 0)));
  launch(5, 0, 50e-6);
  EXPECT_FALSE(family_->isTiny(launchOf(5, 0)));
}

/// The winner of a race of two on launches that are not divided. `seconds` takes the launch's number and a candidate.
uint32_t winnerOnWholeLaunches(double (*seconds)(int, uint32_t)) {
  CandidateRace race(2);
  for (int launch = 0; !race.winner(); ++launch) {
    std::array<double, 2> times{};
    const uint32_t candidate = race.deal();
    times[candidate] = seconds(launch, candidate);
    race.record(times);
  }
  return *race.winner();
}

TEST(CandidateRaceTest, CostlyLaunchesDecideEvenIfTheyComeInACycle) {
  const auto seconds = [](int launch, uint32_t candidate) {
    if (launch % 2 == 0) return candidate == 0 ? 1e-6 : 5e-6;
    return candidate == 0 ? 2e-4 : 1e-4;
  };
  EXPECT_EQ(winnerOnWholeLaunches(seconds), 1U);
}

TEST(CandidateRaceTest, ColdStartDoesNotCount) {
  const auto seconds = [](int launch, uint32_t candidate) {
    return candidate == 0 ? 1e-6 : launch < 2 ? 1e-3 : 0.8e-6;
  };
  EXPECT_EQ(winnerOnWholeLaunches(seconds), 1U);
}

TEST(CandidateRaceTest, PlainLeadEndsItEarly) {
  CandidateRace race(2);
  for (int launch = 0; launch < 6; ++launch) race.record(std::array{3e-3, 1e-3});
  EXPECT_EQ(race.winner(), 1U);
}

TEST(CandidateRaceTest, FirstCandidateKeepsANearTie) {
  EXPECT_EQ(winnerOnWholeLaunches([](int, uint32_t candidate) { return candidate == 0 ? 1e-3 : 0.99e-3; }), 0U);
}

TEST(BackgroundBuildsTest, MostNeededBuildComesFirst) {
  // Both threads are held while the builds are queued, and then one of them is let go.
  std::latch held(2);
  std::latch queued(1);
  std::latch done(3);
  for (std::latch* release : {&queued, &done}) {
    buildIfIdle([&, release](const std::stop_token&) {
      held.count_down();
      release->wait();
    });
  }
  held.wait();
  std::vector<double> order;
  for (const double seconds : {1e-3, 1e3, 1.0}) {
    const auto demand = std::make_shared<BuildDemand>(1);
    demand->add(seconds);
    buildInBackground([&, seconds](const std::stop_token&) { order.push_back(seconds), done.count_down(); }, demand);
  }
  queued.count_down();
  finishBuilds();
  EXPECT_THAT(order, ElementsAre(1e3, 1.0, 1e-3));
}

}  // namespace
}  // namespace lockstep
