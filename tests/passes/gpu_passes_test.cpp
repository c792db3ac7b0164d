#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

std::string function(const std::string& parameters, const std::string& body, const std::string& rest = "") {
  return "define void @f(" + parameters + ") {\n" + body + "\nret void\n}\n" + rest;
}

TEST(AbsorbDotSums, TakesOnlyAnAdditionThatIsTheOneUse) {
  const auto returning = [](const std::string& rest) {
    return R"(declare i32 @__ls_dot_mixed(i32, i32, i32)
              define i32 @f(i32 %a, i32 %b, i32 %c) {
                %dot = call i32 @__ls_dot_mixed(i32 %a, i32 %b, i32 0)
                %sum = add i32 %c, %dot
                )" +
           rest + "}";
  };
  EXPECT_THAT(runPass("absorb-dot-sums", returning("ret i32 %sum")),
              AllOf(HasSubstr("(i32 %a, i32 %b, i32 %c)\n  ret i32 %dot"), lacks("add")));
  EXPECT_TRUE(leavesAlone("absorb-dot-sums", returning("%both = xor i32 %sum, %dot\n ret i32 %both")));
}

TEST(MapAddressSpaces, ConstantAndGenericPointersBecomeGeneric) {
  const std::string result = runPass("map-address-spaces", function("ptr addrspace(2) %c, ptr addrspace(1) %g", R"(
    %own = alloca [2 x ptr addrspace(4)]
    %any = addrspacecast ptr %own to ptr addrspace(4)
    %far = addrspacecast ptr addrspace(1) %g to ptr addrspace(4)
    store ptr addrspace(4) %far, ptr addrspace(4) %any
    call void @llvm.memcpy.p4.p2.i64(ptr addrspace(4) %any, ptr addrspace(2) %c, i64 8, i1 false)
    call void asm "", "l"(ptr addrspace(2) %c))"));
  EXPECT_THAT(result, AllOf(lacks("addrspace(2)"), lacks("addrspace(4)"), has(1, "addrspacecast"),
                            HasSubstr("call void @llvm.memcpy.p0.p0.i64(ptr %own"), lacks("p4.p2")));
}

TEST(MapAddressSpaces, ConstantVariablesMoveToGlobalMemory) {
  const std::string result =
      runPass("map-address-spaces", function("", "%p = load ptr addrspace(2), ptr addrspace(2) @list", R"(
    @"größe.cl" = private addrspace(2) constant [2 x i32] [i32 1, i32 2], align 16
    @list = internal addrspace(2) constant {ptr addrspace(2), ptr addrspace(2)}
      {ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @"größe.cl", i64 4), ptr addrspace(2) null})"));
  EXPECT_THAT(result, HasSubstr("@symbol_0 = internal addrspace(1) constant [2 x i32] [i32 1, i32 2], align 16"));
  EXPECT_THAT(result, HasSubstr("(i8, ptr addrspacecast (ptr addrspace(1) @symbol_0 to ptr), i64 4), ptr null"));
  EXPECT_THAT(result,
              AllOf(HasSubstr("load ptr, ptr addrspacecast (ptr addrspace(1) @symbol_1"), lacks("addrspace(2)")));
}

TEST(MapAddressSpaces, ANullLocalPointerStaysNull) {
  const std::string result = runPass("map-address-spaces", function("ptr addrspace(3) %l, ptr %out", R"(
    %any = addrspacecast ptr addrspace(3) %l to ptr addrspace(4)
    store ptr addrspace(4) %any, ptr %out
    store ptr addrspace(3) addrspacecast (ptr addrspace(4) null to ptr addrspace(3)), ptr %out)"));
  EXPECT_THAT(result, AllOf(ContainsRegex("select i1 %[0-9]+, ptr null"), HasSubstr("store ptr addrspace(3) null")));
}

TEST(FoldGpuConstants, OnlyDivisionsThatMayBeInexactAreApproximated) {
  const std::string result = runPass("fold-gpu-constants", function("float %x, <2 x float> %v", R"(
    %relaxed = fdiv <2 x float> %v, %v, !fpmath !0
    %exact = fdiv float 1.0, %x
    %halved = fdiv float %x, 2.0, !fpmath !0)",
                                                                    "!0 = !{float 2.5}"));
  EXPECT_THAT(result,
              AllOf(has(2, "call float @llvm.nvvm.div.full"), HasSubstr("%exact = fdiv"), HasSubstr("%halved = fdiv")));
}

std::string lowered(const std::string& body) {
  return runPass("lower-gpu-primitives", function("ptr addrspace(1) %g, ptr addrspace(3) %l", body));
}

TEST(LowerGpuPrimitives, RelaxedAtomicsGetAScopeAndNoFence) {
  EXPECT_THAT(lowered(R"(%a = atomicrmw add ptr addrspace(1) %g, i32 1 monotonic
                         %b = cmpxchg ptr addrspace(3) %l, i32 0, i32 1 monotonic monotonic)"),
              AllOf(HasSubstr(R"(%g, i32 1 syncscope("device") monotonic)"),
                    HasSubstr(R"(i32 0, i32 1 syncscope("block") monotonic)"), lacks("fence")));
}

TEST(LowerGpuPrimitives, AnOrderBecomesFences) {
  EXPECT_THAT(lowered("%a = atomicrmw xchg ptr addrspace(1) %g, i32 1 seq_cst"),
              ContainsRegex("fence [^\n]*device.. seq_cst\n[^\n]*xchg[^\n]*monotonic[^\n]*\n *fence [^\n]* acquire"));
  EXPECT_THAT(lowered("store atomic i32 1, ptr addrspace(3) %l release, align 4"),
              AllOf(has(1, "fence"), HasSubstr("fence syncscope(\"block\") release\n  store")));
}

TEST(LowerGpuPrimitives, AFenceWithinTheGroupReachesTheBlock) {
  EXPECT_THAT(lowered(R"(fence syncscope("singlethread") acq_rel)"), HasSubstr(R"(fence syncscope("block") acq_rel)"));
}

}  // namespace
}  // namespace lockstep::test
