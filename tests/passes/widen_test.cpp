#include "passes/text_ir.hpp"

#ifdef __x86_64__
namespace lockstep::test {
namespace {

PassSettings eightLanes(const std::string& cpu = "x86-64-v4") {
  return {.gang = {8, 8, 1}, .cpu = cpu};
}

std::string widened(const std::string& text, const PassSettings& settings = eightLanes()) {
  return runPass("widen", runPass("isolate-indices", text), settings);
}

/// Points %p at the element of `array` with the i32 %index, which `index` defines.
std::string element(const std::string& index, const std::string& array = "float, ptr addrspace(1) %a") {
  return index + "\n%wide = sext i32 %index to i64\n%p = getelementptr inbounds " + array + ", i64 %wide\n";
}

std::string loadAt(const std::string& index) {
  return item(element(index) + "%v = load float, ptr addrspace(1) %p");
}

/// Loads the floats that follow %p.
std::string loadRun(unsigned count) {
  std::string text;
  for (unsigned index = 0; index < count; ++index) {
    const std::string number = std::to_string(index);
    text += "%p" + number + " = getelementptr float, ptr addrspace(1) %p, i64 " + number + "\n";
    text += "load float, ptr addrspace(1) %p" + number + "\n";
  }
  return text;
}

constexpr const char* kOwnIndex = "%index = add nsw i32 %x, %n";
constexpr const char* kUnknownIndex = "%index = mul i32 %x, %x";
constexpr const char* kGather = "call <8 x float> @llvm.masked.gather";

TEST(WidenMemory, OneAddressTakesOneScalarLoad) {
  EXPECT_THAT(widened(loadAt("%index = add i32 %n, 1")), AllOf(has(1, "load float"), lacks("<8 x")));
}

TEST(WidenMemory, ContiguousTakesOneVector) {
  EXPECT_THAT(widened(loadAt(kOwnIndex)), AllOf(has(1, "load <8 x float>"), lacks("shufflevector <8 x float>")));
  EXPECT_THAT(widened(item(element(kOwnIndex) + "store float 1.0, ptr addrspace(1) %p")), has(1, "store <8 x float>"));
}

TEST(WidenMemory, AnIndexThatOnlySomeItemsUseMayWrapForTheFirst) {
  const std::string text = item(R"(%index = sub nuw nsw i32 %x, %n
      %inside = icmp uge i32 %x, %n
      br i1 %inside, label %use, label %done
      use:)" + element("") + "store float 1.0, ptr addrspace(1) %p\nbr label %done\ndone:");
  EXPECT_THAT(widened(text), HasSubstr("sub nsw i32"));
}

TEST(WidenMemory, AnIndexThatIsNotNegativeWhereItIsUsedMayBeSoForTheFirstItem) {
  const std::string text = item(R"(%before = add nsw i32 %x, -1
      %wide = zext nneg i32 %before to i64
      %inside = icmp sgt i32 %x, 0
      br i1 %inside, label %use, label %done
      use:
      %p = getelementptr float, ptr addrspace(1) null, i64 %wide
      store float 1.0, ptr addrspace(1) %p
      br label %done
      done:)");
  EXPECT_THAT(widened(text), testing::ContainsRegex("sext i32 %[a-z0-9.]+ to i64"));
}

TEST(WidenMemory, ReversedTakesOneVectorAndAShuffle) {
  EXPECT_THAT(widened(loadAt("%index = sub nsw i32 %n, %x")),
              AllOf(has(1, "load <8 x float>"), HasSubstr("<i32 7, i32 6, i32 5, i32 4, i32 3, i32 2, i32 1, i32 0>")));
}

TEST(WidenMemory, ASmallStrideReadsNothingPastTheLastElement) {
  EXPECT_THAT(widened(loadAt("%index = shl nsw i32 %x, 1")), AllOf(has(1, "load <15 x float>"), lacks("gather")));
}

TEST(WidenMemory, ASmallStrideWritesNothingBetweenTheElements) {
  EXPECT_THAT(widened(item(element("%index = shl nsw i32 %x, 1") + "store float 1.0, ptr addrspace(1) %p")),
              AllOf(has(1, "call void @llvm.masked.store"), HasSubstr("<i1 true, i1 false, i1 true, i1 false,")));
}

TEST(WidenMemory, RecordsAreLoadedWhole) {
  EXPECT_THAT(widened(item(element("%index = shl nsw i32 %x, 2") + loadRun(4))),
              AllOf(has(2, "load <16 x float>"), lacks("gather")));
}

TEST(WidenMemory, RowsAreTransposed) {
  EXPECT_THAT(widened(item(element("%index = mul nsw i32 %x, %n") + loadRun(8))),
              AllOf(has(8, "load <8 x float>"), has(8 * 3, "shufflevector <8 x float>"), lacks("gather")));
}

TEST(WidenMemory, LikelyContiguousIsCheckedAndFallsBackToAGather) {
  EXPECT_THAT(widened(loadAt("%index = call i32 @llvm.smin(i32 %x, i32 %n)")),
              AllOf(has(1, "br i1"), has(1, "load <8 x float>"), has(1, kGather)));
}

TEST(WidenMemory, SwappedLanesTakeOneVectorAndAPermutation) {
  EXPECT_THAT(widened(loadAt("%index = xor i32 %x, %n")),
              AllOf(has(1, "load <8 x float>"), has(1, "call <8 x i32> @__ls_permute"), lacks("gather")));
}

TEST(WidenMemory, OnlyASmallTableIsHeldInAVector) {
  const auto lookUp = [](const std::string& length) {
    return item(element(kUnknownIndex, "float, ptr addrspace(2) @table") + "%v = load float, ptr addrspace(2) %p",
                "@table = addrspace(2) constant [" + length + " x float] zeroinitializer");
  };
  EXPECT_THAT(widened(lookUp("6")), AllOf(HasSubstr("load <6 x float>"), HasSubstr("@__ls_permute"), lacks("gather")));
  EXPECT_THAT(widened(lookUp("9")), has(1, kGather));
}

TEST(WidenMemory, AnythingElseIsGatheredWhereThatPays) {
  EXPECT_THAT(widened(loadAt(kUnknownIndex)), has(1, kGather));
  EXPECT_THAT(widened(loadAt(kUnknownIndex), eightLanes("x86-64-v3")),
              AllOf(has(8, "load <1 x float>"), lacks("gather")));
  EXPECT_THAT(widened(item(element(kUnknownIndex) + "store float 1.0, ptr addrspace(1) %p")),
              has(1, "call void @llvm.masked.scatter"));
}

TEST(WidenMemory, ShortsAreGatheredByOffsetsOf32BitsOnlyFromSmallBuffers) {
  const std::string body = element(kUnknownIndex, "i16, ptr addrspace(1) %a") + "%v = load i16, ptr addrspace(1) %p";
  EXPECT_THAT(widened(itemWithSmallBuffers(body)), HasSubstr("ashr <8 x i32>"));
  EXPECT_THAT(widened(item(body)), HasSubstr("ashr <8 x i64>"));
}

TEST(WidenMemory, RowsOfAGangShareWhatTheyHaveInCommon) {
  const PassSettings tile{.gang = {8, 16, 4}, .cpu = "x86-64-v4"};
  EXPECT_THAT(widened(loadAt(kOwnIndex), tile), has(2, "load <8 x float>"));
  EXPECT_THAT(widened(loadAt("%index = mul i32 %y, %n"), tile), has(4, "load float"));
}

TEST(WidenMemory, AnOverhangingGangIsMasked) {
  PassSettings settings = eightLanes();
  settings.overhangs = true;
  EXPECT_THAT(widened(loadAt(kOwnIndex), settings), AllOf(HasSubstr("@llvm.masked.load"), lacks("load <8 x float>")));
}

std::string storeIfBelow(const std::string& value) {
  return item(element(kOwnIndex) + "%c = icmp slt i32 " + value + R"(, %n
      br i1 %c, label %then, label %join
    then:
      store float 1.0, ptr addrspace(1) %p
      br label %join
    join:)");
}

TEST(WidenFlow, AUniformBranchStaysABranch) {
  EXPECT_THAT(widened(storeIfBelow("%z")), AllOf(has(1, "br i1"), has(1, "store <8 x float>"), lacks("x i1>")));
  EXPECT_THAT(widened(item(loop("%n", ""))), AllOf(has(1, "br i1"), lacks("x i1>")));
}

TEST(WidenFlow, ADivergentBranchBecomesAMask) {
  EXPECT_THAT(widened(storeIfBelow("%x")), AllOf(lacks("br i1"), has(1, "call void @llvm.masked.store")));
}

TEST(WidenFlow, ADivergentLoopRunsWhileAnyItemDoes) {
  EXPECT_THAT(widened(item(loop("%x", ""))), AllOf(HasSubstr("phi <8 x i1>"), HasSubstr("icmp ne i8")));
}

TEST(WidenFlow, AGangThatBreaksAnAssumptionDeclines) {
  PassSettings settings = eightLanes();
  settings.optimism = "checkable";
  EXPECT_THAT(widened(storeIfBelow("%x"), settings), AllOf(HasSubstr("ret i1 false"), lacks("masked")));
}

TEST(WidenEffects, UpdatesOfOneAddressAreCombined) {
  EXPECT_THAT(widened(item("%v = atomicrmw add ptr addrspace(1) %a, i32 %x monotonic")),
              AllOf(has(1, "atomicrmw"), lacks("br i1")));
  EXPECT_THAT(widened(item("%v = atomicrmw xchg ptr addrspace(1) %a, i32 %x monotonic")), HasSubstr("@llvm.cttz"));
}

}  // namespace
}  // namespace lockstep::test
#endif
