#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

const std::string kDeclaration =
    "declare i64 @__ls_guard(i64, i64, i64, ptr, i32, i32, i64, i64, i64, i64) "
    "nounwind willreturn memory(inaccessiblemem: readwrite)";
const std::string kGuardCall = "call i64 @__ls_guard";

/// Defines %zero.
std::string guard(const std::string& offset, const std::string& limit) {
  return "%zero = " + kGuardCall + "(i64 " + offset + ", i64 " + limit +
         ", i64 0, ptr null, i32 0, i32 0, i64 4, i64 0, i64 0, i64 0)\n";
}

TEST(PromoteKeepingFaults, KeepsOnlyTheVariableWithAFaultyAccess) {
  const auto storingAt = [](const std::string& offset) {
    return runPass("promote-keeping-faults", R"(define void @f() {
        %array = alloca [4 x i32]
        %holder = alloca ptr
        store ptr %array, ptr %holder
        %start = load ptr, ptr %holder
        %place = getelementptr i8, ptr %start, i64 )" +
                                                 offset + R"(
        store i32 1, ptr %place
        ret void
      })");
  };
  EXPECT_THAT(storingAt("12"), lacks("alloca"));
  EXPECT_THAT(storingAt("16"), AllOf(has(1, "alloca"), HasSubstr("store i32 1")));
}

TEST(PlaceGuards, GivesAGuardTheOffsetAndWhatTheVariableLeavesOfRoom) {
  EXPECT_THAT(runPass("place-guards", R"(@tile = internal addrspace(3) global [4 x i32] undef
      define spir_kernel void @k() {
        store i32 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 16)
        ret void
      })"),
              AllOf(HasSubstr(kGuardCall + "(i64 16,"), HasSubstr("@llvm.usub.sat.i64(i64 17, i64 4)")));
}

TEST(RemovePassingGuards, GoesByTheBitsOfTheOffset) {
  const auto below = [](const std::string& limit) {
    const std::string body = "%wide = zext i32 %n to i64\n%low = and i64 %wide, 12\n" + guard("%low", limit);
    return runPass("remove-passing-guards", item(body, kDeclaration));
  };
  EXPECT_THAT(below("13"), lacks(kGuardCall));
  EXPECT_THAT(below("12"), HasSubstr(kGuardCall));
}

TEST(LowerGuards, PutsTheComponentsOfAnAccessUnderOneBranch) {
  const std::string body = "%wide = zext i32 %n to i64\n" + guard("%wide", "64") + R"(
      %first = getelementptr i8, ptr addrspace(1) %a, i64 %zero
      %left = load i32, ptr addrspace(1) %first
      %second = getelementptr i8, ptr addrspace(1) %first, i64 4
      %right = load i32, ptr addrspace(1) %second
      %sum = add i32 %left, %right
      store i32 %sum, ptr addrspace(1) %b)";
  EXPECT_THAT(runPass("lower-guards", item(body, kDeclaration)),
              AllOf(lacks(kGuardCall), has(1, "call void @__check_fault"), has(2, "br i1"), has(2, "phi i32")));
}

TEST(HoistGuards, TakesALoopsCounterButNotALoadedIndex) {
  const auto indexedBy = [](const std::string& index) {
    const std::string body = "%loaded = load i32, ptr addrspace(1) %b\n%wide = sext i32 " + index + " to i64\n";
    return runPass("hoist-guards", item(loop("%n", body + guard("%wide", "64")), kDeclaration));
  };
  EXPECT_THAT(indexedBy("%i"), AllOf(HasSubstr("@passes("), has(1, kGuardCall)));
  EXPECT_THAT(indexedBy("%loaded"), lacks("@passes("));
}

}  // namespace
}  // namespace lockstep::test
