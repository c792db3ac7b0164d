#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kPrimitives = R"(
  declare void @__ls_sub_group_gather() convergent
  declare i32 @__ls_sub_group_shuffle_uint(i32, i32) convergent)";

constexpr const char* kShuffle = R"(
  call void @__ls_sub_group_gather()
  %other = call i32 @__ls_sub_group_shuffle_uint(i32 %x, i32 3)
  store i32 %other, ptr addrspace(1) %a
)";

std::string shuffleIfZero(const std::string& value) {
  return item("%zero = icmp eq i32 " + value + ", 0\nbr i1 %zero, label %then, label %end\nthen:" + kShuffle +
                  "br label %end\nend:",
              kPrimitives);
}

TEST(LowerGpuSubGroups, TheWholeWarpMeetsUnderUniformControl) {
  EXPECT_THAT(runPass("lower-gpu-sub-groups", shuffleIfZero("%n")),
              AllOf(HasSubstr("shfl.sync.idx.i32(i32 -1,"), lacks("ballot")));
}

TEST(LowerGpuSubGroups, ThreadsVoteAtADivergentBranch) {
  EXPECT_THAT(runPass("lower-gpu-sub-groups", shuffleIfZero("%x")),
              AllOf(has(1, "ballot.sync(i32 -1,"), HasSubstr("shfl.sync.idx.i32(i32 %"), lacks("activemask")));
}

std::string shuffleOnLeaving(const std::string& phis) {
  return item("br label %loop\nloop:\n" + phis + R"(
      %next = load i32, ptr addrspace(1) %b
      %mine = icmp eq i32 %next, %x
      br i1 %mine, label %leave, label %latch
    leave:)" + kShuffle +
                  R"(br label %end
    latch:
      br label %loop
    end:)",
              kPrimitives);
}

TEST(PinToIterations, ACallBeforeABreakGetsAWayBack) {
  EXPECT_THAT(runPass("pin-to-iterations", shuffleOnLeaving("")),
              AllOf(has(3, "label %loop"), has(2, "call void @__ls_sub_group_gather")));
}

TEST(PinToIterations, DoesNotTrustTheOrderOfOptimizedCode) {
  EXPECT_THAT(runPass("pin-to-iterations", shuffleOnLeaving("%i = phi i32 [0, %entry], [%next, %latch]")),
              has(2, "label %loop"));
}

TEST(PinToIterations, LeavesCallsOutsideLoopsAlone) {
  EXPECT_TRUE(leavesAlone("pin-to-iterations", shuffleIfZero("%x")));
}

}  // namespace
}  // namespace lockstep::test
