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

TEST(PinToIterations, ACallBeforeABreakGetsAWayBack) {
  const std::string text = item(std::string(R"(br label %loop
    loop:
      %i = phi i32 [0, %entry], [%next, %latch]
      %mine = icmp eq i32 %i, %x
      br i1 %mine, label %leave, label %latch
    leave:)") + kShuffle + R"(br label %end
    latch:
      %next = add i32 %i, 1
      br label %loop
    end:)",
                                kPrimitives);
  EXPECT_THAT(runPass("pin-to-iterations", text),
              AllOf(HasSubstr("[ %i, %leave ]"), has(2, "call void @__ls_sub_group_gather")));
}

TEST(PinToIterations, LeavesCallsOutsideLoopsAlone) {
  EXPECT_TRUE(leavesAlone("pin-to-iterations", shuffleIfZero("%x")));
}

}  // namespace
}  // namespace lockstep::test
