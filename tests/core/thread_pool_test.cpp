#include "core/thread_pool.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <limits>
#include <thread>

#include "core/machine.hpp"
#include "core/shared_loop.hpp"
#include "support/environment.hpp"

namespace lockstep {
namespace {

constexpr unsigned kAllThreads = std::numeric_limits<unsigned>::max();

/// A loop body that counts how often each index has run.
struct Tally {
  uint64_t grain;
  mutable std::vector<int> runs;

  void operator()(uint64_t begin, uint64_t end) const {
    EXPECT_EQ(begin % grain, 0);
    for (; begin < end; ++begin) ++runs.at(begin);
  }
  bool ranEachOnce() const { return std::ranges::count(runs, 1) == std::ssize(runs); }
};

TEST(ThreadPool, RunsEachIndexOnceWhileSeveralThreadsRunLoops) {
  std::vector<std::jthread> callers(3);
  for (std::jthread& caller : callers) {
    caller = std::jthread([] {
      for (uint64_t count = 0; count < 3000; count += 7) {
        const Tally tally{count % 5 + 1, std::vector<int>(count)};
        pool::parallelFor(count, tally.grain, kAllThreads, tally);
        ASSERT_TRUE(tally.ranEachOnce()) << count;
      }
    });
  }
}

TEST(ThreadPool, CoversMoreIndicesThanFitIn32Bits) {
  constexpr uint64_t kCount = (uint64_t{1} << 63) + 12345;
  std::atomic<uint64_t> covered = 0;
  pool::parallelFor(kCount, 3, kAllThreads, [&](uint64_t begin, uint64_t end) { covered += end - begin; });
  EXPECT_EQ(covered, kCount);
}

TEST(ThreadPool, BringsInAWorkerForEachProcessor) {
  const uint64_t threads = machineLimits().processors;
  for (int round = 0; round < 20; ++round) {
    std::atomic<uint64_t> arrived = 0;
    pool::parallelFor(threads, 1, kAllThreads, [&](uint64_t, uint64_t) {
      for (++arrived; arrived < threads;) std::this_thread::yield();
    });
    EXPECT_EQ(arrived, threads);
    std::this_thread::sleep_for(std::chrono::microseconds(15 * round));  // catches workers as they fall asleep
  }
}

TEST(SharedLoop, ManyThreadsShareItAndNoMoreAreAdmitted) {
  constexpr unsigned kThreads = 16;
  const Tally tally{3, std::vector<int>(100'000)};
  const LoopBody body(tally);
  SharedLoop loop;
  loop.open(tally.runs.size(), tally.grain, kThreads, body, nullptr);
  for (unsigned seat = 1; seat < kThreads; ++seat) ASSERT_TRUE(loop.tryEnter());
  EXPECT_FALSE(loop.tryEnter());
  std::vector<std::jthread> others;
  for (unsigned seat = 1; seat < kThreads; ++seat) {
    others.emplace_back([&, seat] {
      loop.work(seat);
      loop.leave();
    });
  }
  loop.work(0);
  loop.close();
  EXPECT_TRUE(tally.ranEachOnce());
  EXPECT_FALSE(loop.tryEnter());
}

TEST(SharedLoop, ASeatWalksItsOwnShareForwardAndOthersBackward) {
  std::vector<uint64_t> starts;
  const auto note = [&](uint64_t begin, uint64_t) { starts.push_back(begin); };
  const LoopBody body(note);
  SharedLoop loop;
  loop.open(6, 1, 2, body, nullptr);
  loop.work(1);
  EXPECT_EQ(starts, (std::vector<uint64_t>{3, 4, 5, 2, 1, 0}));
}

TEST(ControlGroups, Version2TakesTheTightestAncestor) {
  const test::TemporaryFolder mount;
  mount.write("outer/cpu.max", "250000 100000\n");
  mount.write("outer/memory.max", "max\n");
  mount.write("outer/inner/cpu.max", "max 100000\n");
  mount.write("outer/inner/memory.max", "4096000\n");
  const ResourceLimits limits = controlGroupLimits("0::/outer/inner\n", mount.path());
  EXPECT_EQ(limits.processors, 3);
  EXPECT_EQ(limits.memoryBytes, 4096000);
}

TEST(ControlGroups, Version1InAContainerHasItsLimitsAtTheRoot) {
  const test::TemporaryFolder mount;
  mount.write("cpu,cpuacct/cpu.cfs_quota_us", "50000\n");
  mount.write("cpu,cpuacct/cpu.cfs_period_us", "100000\n");
  mount.write("memory/memory.limit_in_bytes", "8192\n");
  const ResourceLimits limits = controlGroupLimits("4:memory:/\n3:cpu,cpuacct:/docker/abc\n", mount.path());
  EXPECT_EQ(limits.processors, 1);
  EXPECT_EQ(limits.memoryBytes, 8192);
}

TEST(ControlGroups, NoneOrNonsenseSetsNoLimit) {
  const test::TemporaryFolder mount;
  mount.write("cpu/cpu.cfs_quota_us", "-1\n");
  mount.write("cpu/cpu.cfs_period_us", "100000\n");
  const ResourceLimits limits = controlGroupLimits("1:cpu:/\nnonsense\n\n0::/missing", mount.path());
  EXPECT_EQ(limits.processors, ResourceLimits().processors);
  EXPECT_EQ(limits.memoryBytes, ResourceLimits().memoryBytes);
}

}  // namespace
}  // namespace lockstep
