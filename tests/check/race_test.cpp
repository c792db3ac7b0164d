#include "check/shadow_test.hpp"

namespace lockstep::test {
namespace {

class RaceTest : public ShadowTest {};
INSTANTIATE_TEST_SUITE_P(Variants, RaceTest, shadowVariants());

testing::Matcher<Finding> isRace(uint32_t line, uint32_t otherLine) {
  return isConflict("data-race", line, otherLine);
}

TEST_P(RaceTest, MissingBarrierInLocalMemory) {
  expectOnlyWithFault(R"(tile[t] = 0; barrier(CLK_LOCAL_MEM_FENCE);
    tile[t] = g;
    if (!FAULT) barrier(CLK_LOCAL_MEM_FENCE);
    a[g] = tile[63 - t];)",
                      AllOf(isRace(2, 4), says("'tile'")));
}

TEST_P(RaceTest, BarrierOrdersOnlyWhatItsFlagsName) {
  expectOnlyWithFault(R"(a[g] = g;
    barrier(FAULT ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE);
    b[g] = a[g ^ 1];)",
                      isRace(1, 3));
}

TEST_P(RaceTest, BarrierDoesNotOrderGroups) {
  expectOnlyWithFault(R"(a[g] = g;
    barrier(CLK_GLOBAL_MEM_FENCE);
    b[g] = a[g ^ (FAULT ? 64 : 32)];)",
                      isRace(1, 3));
}

TEST_P(RaceTest, NamesBothItemsAndTheOffset) {
  const auto findings = launch(build(R"(kernel void k(local int* unused, local int* shared) {
      if (get_global_id(0) == 19 && get_global_id(1) == 105) shared[3] = 1;
      if (get_global_id(0) == 16 && get_global_id(1) == 106) shared[3] = 2;
    })"),
                               {{11, 7}, {4, 4}, {10, 100}}, LocalBytes{4}, LocalBytes{64});
  EXPECT_THAT(findings, IsEmpty()) << "the two are in different groups";
  const auto raced = launch(build(R"(kernel void k(local int* unused, local int* shared) {
      if (get_global_id(0) == 19 && get_global_id(1) == 105) shared[3] = 1;
      if (get_global_id(0) == 20 && get_global_id(1) == 106) shared[3] = 2;
    })"),
                            {{11, 7}, {4, 4}, {10, 100}}, LocalBytes{4}, LocalBytes{64});
  ASSERT_THAT(raced, ElementsAre(AllOf(isRace(2, 3), says("offset 12 of argument 'shared'"))));
  EXPECT_EQ(raced[0].report.accesses[0].item, (Extent{20, 106, 0}));
  EXPECT_EQ(raced[0].report.accesses[1].item, (Extent{19, 105, 0}));
}

TEST_P(RaceTest, OwnReadHidesNoOther) {
  for (const std::string writer : {"0", "63"}) {
    EXPECT_THAT(findingsIn("b[g] = a[0];\nif (t == " + writer + ") a[0] = 1;", 1), ElementsAre(isRace(1, 2)));
  }
}

TEST_P(RaceTest, IsExactToTheByte) {
  expectOnlyWithFault(R"(if (g == 0) a[100] = 0x01010101;
    if (g != 0) ((global char*)a)[FAULT ? 403 - (g != 70) * (g + 4) : 403 + g] = 7;)",
                      AllOf(isRace(1, 2), says("offset 403")));
}

TEST_P(RaceTest, NamesTheWholeAccess) {
  EXPECT_THAT(findingsIn("if (g == 0) b[0] = ((global char*)a)[403];\nif (g == 1) a[100] = 1;"),
              ElementsAre(AllOf(isRace(1, 2), says("write of 4 bytes at offset 400"))));
}

TEST_P(RaceTest, EqualValuesPass) {
  expectOnlyWithFault("vstore4((int4)(1, 1, 1, FAULT && g == 200 ? 2 : 1), 0, a + g);", isRace(1, 1));
  EXPECT_THAT(findingsIn("typedef struct { int x, y, z; } S; *(global S*)a = *(global S*)b;"), IsEmpty());
}

TEST_P(RaceTest, LastValueHidesNoEarlierOne) {
  EXPECT_THAT(findingsIn("if (g == 0) a[0] = 1;\nif (g % 64 == 0) a[0] = 2;"), Contains(says("data race")));
}

TEST_P(RaceTest, AtomicsRaceOnlyWithPlainAccesses) {
  expectOnlyWithFault(R"(atomic_inc(a);
    if (g == 255) b[0] = FAULT ? a[0] : atomic_or(a, 0);)",
                      isRace(1, 2));
}

TEST_P(RaceTest, LockOrdersWhatItGuards) {
  expectOnlyWithFault(R"(for (bool done = t != 0; !done;) if (FAULT || atomic_cmpxchg(a, 0, 1) == 0) {
      b[0] = g;
      if (!FAULT) atomic_xchg(a, 0);
      done = true;
    })",
                      isRace(2, 2));
}

TEST_P(RaceTest, LastGroupMayReadWhatOthersPublished) {
  expectOnlyWithFault(R"(if (t != 0) return;
    b[g / 64] = g;
    if (!FAULT) mem_fence(CLK_GLOBAL_MEM_FENCE);
    if (atomic_inc(a) == 3) for (int i = 0; i < 4; ++i) a[1 + i] = b[i];)",
                      isRace(2, 4));
}

TEST_P(RaceTest, AsyncCopyLastsUntilItsWait) {
  expectOnlyWithFault(R"(event_t copied = async_work_group_copy(tile, a, 64, 0);
    if (FAULT) barrier(CLK_LOCAL_MEM_FENCE); else wait_group_events(1, &copied);
    b[g] = tile[t];
    if (FAULT) wait_group_events(1, &copied);)",
                      isRace(1, 3));
}

TEST_P(RaceTest, LoneItemNeedsNoBarrierBeforeItsCopy) {
  const Kernel stream = build(R"(kernel void k(global int* a, local int* tile) {
      tile[get_local_id(0)] = 1;
      event_t copied = async_work_group_copy(a, tile, 1, 0);
      wait_group_events(1, &copied);
    })");
  EXPECT_THAT(launch(stream, {{1}, {1}}, zeros<int>(1), LocalBytes{8}), IsEmpty());
  EXPECT_THAT(launch(stream, {{2}, {2}}, zeros<int>(1), LocalBytes{8}), ElementsAre(isRace(2, 3)));
}

TEST_P(RaceTest, TileIsRefilledWhileOthersReadIt) {
  expectOnlyWithFault(R"(for (int round = 0; round < 2; ++round) {
      tile[t] = g + round;
      barrier(CLK_LOCAL_MEM_FENCE);
      for (int i = 0; i < 64; ++i) a[g] += tile[i];
      if (!FAULT) barrier(CLK_LOCAL_MEM_FENCE);
    })",
                      isRace(2, 4));
}

TEST_P(RaceTest, SubGroupBarrierOrdersOnlyItsSubGroup) {
  expectOnlyWithFault(R"(a[g] = g;
    sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
    b[g] = a[g ^ (FAULT ? get_max_sub_group_size() : 1)];)",
                      isRace(1, 3));
}

TEST_P(RaceTest, SubGroupBarrierFollowsTheRequiredSize) {
  const std::string source =
      R"(__attribute__((intel_reqd_sub_group_size(SIZE))) kernel void k(global int* a, global int* b) {
      const int g = get_global_id(0);
      a[g] = g % 3 == 0 ? sub_group_non_uniform_scan_inclusive_add(g) : sub_group_shuffle_xor(g, 0);
      sub_group_barrier(CLK_GLOBAL_MEM_FENCE);
      b[g] = a[g ^ APART];
    })";
  const auto findingsWith = [&](const std::string& options) {
    return launch(build(source, options), {{128}, {64}}, zeros<int>(kInts), zeros<int>(kInts));
  };
  EXPECT_THAT(findingsWith("-DSIZE=32 -DAPART=16"), IsEmpty());
  EXPECT_THAT(findingsWith("-DSIZE=8 -DAPART=8"), ElementsAre(isRace(3, 5)));
}

TEST_P(RaceTest, WorkGroupFunctionsOrder) {
  EXPECT_THAT(findingsIn(R"(tile[t] = g;
    int sum = work_group_reduce_add(g) + work_group_scan_inclusive_add(t) + work_group_broadcast(g, 3);
    a[g] = sum + tile[63 - t];)"),
              IsEmpty());
}

TEST_P(RaceTest, SeesThroughAliasesButNotAcrossLaunches) {
  const Kernel shift = build(R"(kernel void k(global int* to, global const int* from) {
      to[get_global_id(0)] = from[get_global_id(0)] + 1;
    })");
  const Buffer<int> whole = zeros<int>(kInts);
  const cl_buffer_region region{256 * sizeof(int), 512 * sizeof(int)};
  const Memory part(clCreateSubBuffer(whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
  EXPECT_THAT(launch(shift, {{256}}, part, whole), IsEmpty());
  EXPECT_THAT(launch(shift, {{256}}, whole, part), IsEmpty());
  EXPECT_THAT(launch(shift, {{257}}, part, whole), ElementsAre(isRace(2, 2)));
}

TEST_P(RaceTest, ProgramVariablesAndGenericPointers) {
  const Kernel count = build(R"(global int total;
    void set(int* p, int value) { *p = value; }
    kernel void k(int which) {
      local int tile[1];
      int own;
      set(which == 0 ? &own : which == 1 ? (int*)tile : (int*)&total, get_global_id(0));
    })");
  EXPECT_THAT(launch(count, {{8}, {4}}, 0), IsEmpty());
  EXPECT_THAT(launch(count, {{8}, {1}}, 1), IsEmpty());
  EXPECT_THAT(launch(count, {{8}, {4}}, 1), ElementsAre(AllOf(isRace(2, 2), says("'tile'"))));
  EXPECT_THAT(launch(count, {{8}, {1}}, 2), ElementsAre(AllOf(isRace(2, 2), says("'total'"))));
}

class LargeRaceTest : public CheckTest {};

TEST_F(LargeRaceTest, RaceSurvivesThePackingOfItsShadow) {
  constexpr size_t kBytes = size_t{12} << 20;
  const auto findings = findingsOf(R"(kernel void k(global uchar* a) {
      a[get_global_id(0)] += 1;
      if (get_global_id(0) == get_global_size(0) - 1) a[1000] = 7;
    })",
                                   {{kBytes}, {256}}, zeros<uint8_t>(kBytes));
  ASSERT_THAT(findings, ElementsAre(isRace(2, 3)));
  EXPECT_EQ(findings[0].report.accesses[1].item[0], 1000);
}

}  // namespace
}  // namespace lockstep::test
