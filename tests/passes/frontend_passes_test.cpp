#include "passes/text_ir.hpp"
#include "support/environment.hpp"

namespace lockstep::test {
namespace {

constexpr const char* kPlain = R"(
    @table = addrspace(2) constant i32 7
    define float @f(float %v) {
      %root = call float @llvm.sqrt.f32(float %v)
      ret float %root
    })";

TEST(UsePlainTypes, MakesImagesPointers) {
  EXPECT_THAT(runPass("use-plain-types", R"(define void @f(target("spirv.Image", void, 1, 0, 0, 0, 0, 0, 0) %image,
                                                           target("spirv.Event") %event) { ret void })"),
              HasSubstr("@f(ptr addrspace(2) %image, ptr %event)"));
  EXPECT_TRUE(leavesAlone("use-plain-types", kPlain));
}

TEST(CallBuiltinsForMath, ReplacesOnlyWhatNeedsALibrary) {
  EXPECT_THAT(runPass("call-builtins-for-math", R"(define float @f(float %v) {
                  %sine = call float @llvm.sin.f32(float %v)
                  %rest = frem float %sine, %v
                  ret float %rest
                })"),
              AllOf(HasSubstr("call spir_func float @_Z3sinf(float %v)"), HasSubstr("@_Z4fmodff"), lacks("frem")));
  EXPECT_TRUE(leavesAlone("call-builtins-for-math", kPlain));
}

TEST(LowerPrintf, StoresAHeaderATagAndTheValue) {
  const std::string caller = R"(
      @format = addrspace(2) constant [3 x i8] c"%d\00"
      define void @f(i32 %v) {
        call i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, i32 %v)
        ret void
      })";
  EXPECT_THAT(runPass("lower-printf", caller + "declare i32 @printf(ptr addrspace(2), ...)"),
              AllOf(HasSubstr("@__ls_printf_reserve(i64 3)"), has(3, "store i64"), lacks("@printf")));
  EXPECT_TRUE(leavesAlone("lower-printf", caller + "define i32 @printf(ptr addrspace(2), ...) { ret i32 0 }"));
}

TEST(RepairLifetimes, PassesTheObjectThatTheStubIsNamedAfter) {
  EXPECT_THAT(runPass("repair-lifetimes", R"(@object = addrspace(1) global i32 0
                declare void @destroy(ptr addrspace(4))
                define internal void @__dtor_object() {
                  call void @destroy(ptr null)
                  ret void
                })"),
              HasSubstr("@destroy(ptr addrspace(4) addrspacecast (ptr addrspace(1) @object"));
  EXPECT_TRUE(leavesAlone("repair-lifetimes", kPlain));
}

TEST(GatherConstructors, MakesAKernelForEachEndOfTheProgramsLife) {
  EXPECT_THAT(runPass("gather-constructors", R"(
                @llvm.global_ctors = appending global [1 x {i32, ptr, ptr}] [{i32, ptr, ptr} {i32 1, ptr @make, ptr null}]
                declare i32 @atexit(ptr)
                declare void @destroy()
                define void @make() {
                  call i32 @atexit(ptr @destroy)
                  ret void
                })"),
              AllOf(HasSubstr("@lockstep.initialize()"), HasSubstr("@lockstep.finalize()"),
                    HasSubstr("call void @destroy()"), lacks("global_ctors"), lacks("call i32 @atexit")));
  EXPECT_TRUE(leavesAlone("gather-constructors", kPlain));
}

TEST(MoveProgramGlobals, MovesOnlyWhatCanChange) {
  EXPECT_THAT(runPass("move-program-globals", R"(@count = addrspace(1) global i32 5
                define i32 @f() {
                  %v = load i32, ptr addrspace(1) @count
                  ret i32 %v
                })"),
              AllOf(lacks("@count"), HasSubstr("@__ls_launch_header()"), HasSubstr("store i32 5")));
  EXPECT_TRUE(leavesAlone("move-program-globals", kPlain));
}

TEST(PassTable, NamesWhatIsWrongWithItsInput) {
  EXPECT_THAT(refusal("shrink", kPlain), HasSubstr("no pass 'shrink'"));
  EXPECT_THAT(refusal("none", "\nnonsense"), HasSubstr("line 2"));
  EXPECT_THAT(refusal("none", item("%v = add i32 %v, 1")), HasSubstr("invalid IR"));
  EXPECT_THAT(refusal("widen", ""), HasSubstr("no function"));
  EXPECT_THAT(refusal("widen", kPlain), HasSubstr("'f' is no item function"));
  EXPECT_THAT(refusal("make-item-function", kPlain), HasSubstr("'f' is no kernel"));
  EXPECT_THAT(refusal("widen", item("%v = alloca i32")), HasSubstr("lower-private-memory"));
  EXPECT_THAT(refusal("widen", item("call void @__ls_barrier()")), HasSubstr("split-at-barriers"));
  EXPECT_THAT(refusal("widen", item("%v = load <2 x i32>, ptr addrspace(1) %a")), HasSubstr("split-vectors"));
  EXPECT_THAT(refusal("widen", item(""), {.gang = {4, 6, 1}}), HasSubstr("powers of two"));
  EXPECT_THAT(refusal("widen", item(""), {.gang = {8, 4, 1}}), HasSubstr("whole vectors"));
  EXPECT_THAT(refusal("shapes", item(""), {.optimism = "boundless"}), HasSubstr("optimism"));
}

TEST(PassCommand, PassesOnItsOptions) {
  const TemporaryFolder folder;
  const std::string file = " '" + folder.write("a b.ll", item("%v = mul i32 %x, 3\n%w = add i32 %v, %n")) + "' ";
  const std::string command = buildFolder() + "/libexec/lockstep/lockstep-compiler pass ";
  EXPECT_THAT(runShell(command + "shapes" + file + "--gang 4,4,2").output, HasSubstr("%v: 3 6 0\n"));
  EXPECT_THAT(runShell(command + "fold-known-words --word 120=9" + file).output, HasSubstr("add i32 %v, 9"));
  const CommandResult refused = runShell(command + "widen" + file + "--gang 3,3,1");
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.output, HasSubstr("powers of two"));
}

}  // namespace
}  // namespace lockstep::test
