#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

/// Stores the item's x under the i1 %c.
std::string guardedStore(const std::string& condition, const std::string& afterwards = "") {
  return item("%c = " + condition + R"(
      br i1 %c, label %then, label %join
    then:
      store i32 %x, ptr addrspace(1) %a
      br label %join
    join:
  )" + afterwards);
}

TEST(Shapes, TracksEachBitOfTheGang) {
  EXPECT_THAT(runPass("shapes", item(R"(%row = mul i32 %y, %n
                  %index = add i32 %row, %x
                  %pair = lshr i32 %x, 1
                  %square = mul i32 %x, %x)"),
                      {.gang = {4, 4, 2}}),
              AllOf(HasSubstr("%n: uniform\n"), HasSubstr("%row: 0 0 ?\n"), HasSubstr("%index: 1 2 ?\n"),
                    HasSubstr("%pair: 0 1 0\n"), HasSubstr("%square: ? ? 0\n")));
}

TEST(Shapes, AJoinVariesWithItsBranch) {
  const std::string phi = "%v = phi i32 [1, %entry], [2, %then]";
  EXPECT_THAT(runPass("shapes", guardedStore("icmp eq i32 %n, 0", phi)), HasSubstr("%v: uniform\n"));
  EXPECT_THAT(runPass("shapes", guardedStore("icmp eq i32 %x, 0", phi)), HasSubstr("%v: ? ?\n"));
}

TEST(Shapes, ACounterVariesAfterALoopThatItemsLeaveInTurn) {
  EXPECT_THAT(runPass("shapes", item(loop("%x", "") + "%last = add i32 %i, 1")),
              AllOf(HasSubstr("%i: uniform\n"), HasSubstr("%last: ? ?\n")));
}

TEST(Shapes, AssumesOnlyWhatItIsAllowedTo) {
  const std::string text = item(R"(%known = call i32 @llvm.smin(i32 %x, i32 %n)
      %limit = load i32, ptr addrspace(1) %a
      %loaded = call i32 @llvm.smin(i32 %x, i32 %limit))");
  EXPECT_THAT(runPass("shapes", text), lacks("assumed"));
  EXPECT_THAT(runPass("shapes", text, {.optimism = "checkable"}),
              AllOf(HasSubstr("%known: 1 2 (assumed)\n"), HasSubstr("%loaded: ? ?\n")));
  EXPECT_THAT(runPass("shapes", text, {.optimism = "unchecked"}), HasSubstr("%loaded: 1 2 (assumed)\n"));
}

TEST(Shapes, AssumeNothingThatEveryGangWouldFail) {
  const std::string text = item("%low = and i32 %x, 1\n%odd = icmp ne i32 %low, 0");
  EXPECT_THAT(runPass("shapes", text, {.optimism = "checkable"}), lacks("assumed"));
}

TEST(Flow, MasksOnlyBetweenADivergentBranchAndItsJoin) {
  EXPECT_EQ(runPass("flow", guardedStore("icmp slt i32 %x, %n")),
            "%entry: all items, divergent branch\n%then: masked\n%join: all items\n");
  EXPECT_EQ(runPass("flow", guardedStore("icmp slt i32 %y, %n")),
            "%entry: all items, uniform branch\n%then: all items\n%join: all items\n");
}

/// Points %p0 to %p3 at the words of each item's own record.
std::string withRecord(const std::string& body) {
  return item(R"(%wide = sext i32 %x to i64
      %p0 = getelementptr [4 x i32], ptr addrspace(1) %a, i64 %wide
      %p1 = getelementptr i8, ptr addrspace(1) %p0, i64 4
      %p2 = getelementptr i8, ptr addrspace(1) %p0, i64 8
      %p3 = getelementptr i8, ptr addrspace(1) %p0, i64 12
  )" + body);
}

TEST(AccessGroups, JoinsTheFieldsOfARecord) {
  EXPECT_EQ(runPass("access-groups", withRecord(R"(%second = load i32, ptr addrspace(1) %p1
                store i32 0, ptr addrspace(1) %b
                %fourth = load i32, ptr addrspace(1) %p3
                %first = load i32, ptr addrspace(1) %p0)")),
            "load of 4 bytes: [0] %first [1] %second [3] %fourth\n");
}

TEST(AccessGroups, MovesNoLoadAboveAStoreToItsAddress) {
  EXPECT_EQ(runPass("access-groups", withRecord(R"(%first = load i32, ptr addrspace(1) %p0
                store i32 0, ptr addrspace(1) %p1
                %second = load i32, ptr addrspace(1) %p1)")),
            "load of 4 bytes: [0] %first\nstore of 4 bytes: [0] %p1\nload of 4 bytes: [0] %second\n");
}

TEST(AccessGroups, MovesNoStoreBelowALoadThatHasMovedUp) {
  EXPECT_THAT(runPass("access-groups", withRecord(R"(store i32 1, ptr addrspace(1) %p0
                  %second = load i32, ptr addrspace(1) %p1
                  store i32 2, ptr addrspace(1) %p2
                  %first = load i32, ptr addrspace(1) %p0)")),
              testing::AnyOf(lacks("[0] %first [1] %second"), lacks("[0] %p0 [2] %p2")));
}

TEST(GuardBound, IsFoundOnlyIfItGuardsAllWork) {
  EXPECT_EQ(runPass("guard-bound", guardedStore("icmp slt i32 %x, %n")), "x < %n, signed\n");
  EXPECT_EQ(runPass("guard-bound", guardedStore("icmp eq i32 %x, 0")), "x <= 0, unsigned\n");
  EXPECT_EQ(runPass("guard-bound", guardedStore("icmp sgt i32 %x, %n")), "no bound\n");
  EXPECT_EQ(runPass("guard-bound", guardedStore("icmp slt i32 %x, %y")), "no bound\n");
  EXPECT_EQ(runPass("guard-bound", guardedStore("icmp slt i32 %x, %n", "store i32 1, ptr addrspace(1) %b")),
            "no bound\n");
}

#ifdef __x86_64__
TEST(ChosenGang, TakesSeveralVectorsToHideALongChain) {
  const std::string chain =
      item("%start = sitofp i32 %x to float" +
           loop("%n", "%square = fmul float %v, %v\n%next = fadd float %square, %start",
                "%v = phi float [%start, %entry], [%next, %loop]") +
           "%wide = sext i32 %x to i64\n%p = getelementptr float, ptr addrspace(1) %a, i64 %wide\n"
           "store float %next, ptr addrspace(1) %p");
  EXPECT_THAT(runPass("chosen-gang", chain, {.cpu = "x86-64-v3"}), ContainsRegex("best: 8,(16|32|64|128),1\n"));
  const PassSettings narrow{.cpu = "x86-64-v3", .facts = kNarrowIds, .knownWords = {{0, 4}, {8, 1}}};
  EXPECT_THAT(runPass("chosen-gang", chain, narrow), HasSubstr("best: 4,4,1\n"));
}
#endif

}  // namespace
}  // namespace lockstep::test
