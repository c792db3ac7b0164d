#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kPlain = R"(
    @count = addrspace(1) global i32 7
    define i32 @f(i32 %v) {
      %twice = call i32 @g(i32 %v)
      ret i32 %twice
    }
    declare i32 @g(i32))";

TEST(ReconcileCalls, ConvertsArgumentsAndBypassesTheImplicitInt) {
  EXPECT_THAT(runPass("reconcile-calls", R"(define float @f(ptr addrspace(1) %p, double %v) {
                  %supposed = call i32 (...) @g(ptr addrspace(1) %p, double %v)
                  %result = sitofp i32 %supposed to float
                  ret float %result
                }
                declare float @g(ptr, float))"),
              AllOf(HasSubstr("addrspacecast"), HasSubstr("fptrunc"), HasSubstr("call float @g("), lacks("sitofp")));
  EXPECT_TRUE(leavesAlone("reconcile-calls", kPlain));
}

TEST(ResolveIndirectCalls, ChoosesAmongFunctionsOfTheRightType) {
  EXPECT_THAT(runPass("resolve-indirect-calls", R"(@table = global [2 x ptr] [ptr @fits, ptr @other]
                define i32 @f(ptr %p) {
                  %v = call i32 %p(i32 1)
                  ret i32 %v
                }
                declare i32 @fits(i32)
                declare void @other())"),
              AllOf(HasSubstr("call i32 @fits"), lacks("call void @other"), lacks("ptr @fits"),
                    HasSubstr("call void @__kernel_abort")));
  EXPECT_TRUE(leavesAlone("resolve-indirect-calls", kPlain));
}

TEST(PlaceCVariables, GivesEachItsAddressSpace) {
  EXPECT_THAT(runPass("place-c-variables", R"(@shared = global i32 1
                @fixed = constant i32 2
                @own = global i32 3, section ".mem_l2"
                define ptr @f() { ret ptr @own })"),
              AllOf(HasSubstr("@shared = internal addrspace(1)"), HasSubstr("@fixed = internal addrspace(2)"),
                    HasSubstr("@own = internal addrspace(1) global [8 x"), HasSubstr("call i32 @__core_num")));
  EXPECT_TRUE(leavesAlone("place-c-variables", kPlain));
}

TEST(PollForStop, SparesShortLoops) {
  EXPECT_THAT(runPass("poll-for-stop", item(loop("%n", ""))),
              AllOf(has(1, "load volatile i32"), HasSubstr("call void @__kernel_stop()")));
  EXPECT_TRUE(leavesAlone("poll-for-stop", item(loop("16", ""))));
}

TEST(LowerHostImports, CallsThroughASlot) {
  EXPECT_THAT(runPass("lower-host-imports", std::string(kPlain) + R"( "lockstep-host-import")"),
              AllOf(HasSubstr("load ptr, ptr @import.g"), lacks("call i32 @g")));
  EXPECT_TRUE(leavesAlone("lower-host-imports", kPlain));
}

}  // namespace
}  // namespace lockstep::test
