#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kLaneCall = R"(%id = zext i32 %x to i64
    call void (i1, i32, ...) @lanes.hook(i1 true, i32 %n, i64 %id))";
constexpr const char* kLaneCallee = "declare void @lanes.hook(i1, i32, ...)";

TEST(MarkGroupOperations, SurroundsBarriersButNotOtherCalls) {
  const auto calling = [](const std::string& callee) {
    return "define void @f() { call void @" + callee + "(i32 2)\nret void }\ndeclare void @" + callee + "(i32)";
  };
  EXPECT_THAT(runPass("mark-group-operations", calling("_Z7barrierj")),
              ContainsRegex("mark_arrive.i32 2.\n.*barrierj.i32 2.\n.*mark_resume"));
  EXPECT_TRUE(leavesAlone("mark-group-operations", calling("_Z8barriersj")));
}

TEST(LowerLaneCalls, CallsForOneLane) {
  EXPECT_THAT(runPass("lower-lane-calls", item(kLaneCall, kLaneCallee)), HasSubstr("call void @hook(i32 %n, i32 1, "));
  EXPECT_TRUE(leavesAlone("lower-lane-calls", item("store i32 %n, ptr addrspace(1) %a")));
}

TEST(LowerLaneCalls, WideningCallsOnceForAVector) {
  EXPECT_THAT(runPass("widen", item(kLaneCall, kLaneCallee)), AllOf(has(1, "call void @hook("), HasSubstr("x i64>")));
}

}  // namespace
}  // namespace lockstep::test
