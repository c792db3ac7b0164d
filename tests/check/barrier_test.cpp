#include "check/shadow_test.hpp"

namespace lockstep::test {
namespace {

class BarrierTest : public ShadowTest {};
INSTANTIATE_TEST_SUITE_P(Variants, BarrierTest, shadowVariants());

TEST_P(BarrierTest, SomeItemsHaveReturned) {
  expectOnlyWithFault(R"(if (g >= (FAULT ? 200 : 192)) return;
    barrier(CLK_LOCAL_MEM_FENCE);
    a[g] = 1;)",
                      AllOf(isFault("divergent-barrier", 2), says("only 8 of 64"), says("192"), says("200")));
}

TEST_P(BarrierTest, ItemsWaitAtDifferentPlaces) {
  expectOnlyWithFault(R"(if ((FAULT ? t : g / 64) % 2 == 0) {
      barrier(CLK_LOCAL_MEM_FENCE);
    } else {
      barrier(CLK_LOCAL_MEM_FENCE);
    })",
                      isConflict("divergent-barrier", 2, 4));
}

TEST_P(BarrierTest, ItemsLoopForDifferentTimes) {
  expectOnlyWithFault(R"(for (int i = 0; i < 2 + (FAULT ? t : g / 64); ++i)
      a[g] += work_group_reduce_add(i);)",
                      isFault("divergent-barrier", 2));
}

TEST_P(BarrierTest, ItemsWaitInDifferentIterations) {
  expectOnlyWithFault(R"(for (int i = 0; i < 2; ++i)
      if (i == (FAULT ? t : g / 64) % 2) barrier(CLK_LOCAL_MEM_FENCE);)",
                      AllOf(isFault("divergent-barrier", 2), says("another iteration")));
}

TEST_P(BarrierTest, SmallerLastGroupIsWhole) {
  EXPECT_THAT(launch(build("kernel void k() { barrier(CLK_LOCAL_MEM_FENCE); }"), {{21, 5}, {8, 4}}), IsEmpty());
}

}  // namespace
}  // namespace lockstep::test
