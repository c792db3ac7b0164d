// The passes that work on the code of one work-item.
#include "passes/text_ir.hpp"

namespace lockstep::test {
namespace {

TEST(GuardDivisions, GuardsAllButPositiveConstants) {
  EXPECT_THAT(runPass("guard-divisions", item("%q = udiv i32 %x, %n")),
              AllOf(HasSubstr("@llvm.umax.i32"), lacks("udiv i32 %x, %n")));
  EXPECT_THAT(runPass("guard-divisions", item("%q = srem i32 %x, -1")),
              AllOf(HasSubstr("icmp eq i32 %x, -2147483648"), lacks("srem i32 %x, -1")));
  EXPECT_TRUE(leavesAlone("guard-divisions", item("%q = sdiv i32 %x, 7\n%r = fdiv float 1.0, 0.0")));
}

TEST(InlineCalls, InlinesToAnyDepth) {
  const std::string helpers = R"(
      define i32 @outer(i32 %v) { %r = call i32 @inner(i32 %v)
                                  ret i32 %r }
      define i32 @inner(i32 %v) { %r = mul i32 %v, 3
                                  ret i32 %r })";
  EXPECT_THAT(runPass("inline-calls", item("%v = call i32 @outer(i32 %x)", helpers)),
              AllOf(HasSubstr("mul i32 %x, 3"), lacks("call i32")));
  EXPECT_TRUE(leavesAlone("inline-calls", item("call void @__ls_barrier()", helpers)));
}

TEST(InterleaveWaits, PausesASpinButNotACounter) {
  const auto repeating = [](const std::string& update) {
    return R"(@flag = addrspace(1) global i32 0
      define spir_kernel void @k() {
        br label %again
      again:
        %old = atomicrmw )" +
           update + R"( ptr addrspace(1) @flag, i32 1 seq_cst
        %done = icmp eq i32 %old, 0
        br i1 %done, label %end, label %again
      end:
        ret void
      })";
  };
  EXPECT_THAT(runPass("interleave-waits", repeating("xchg")), HasSubstr("call void @__ls_barrier()"));
  EXPECT_TRUE(leavesAlone("interleave-waits", repeating("add")));
}

TEST(MakeItemFunction, TurnsLocalVariablesBehindConstantOffsetsIntoParameters) {
  const auto kernelThat = [](const std::string& body) {
    return "@tile = internal addrspace(3) global [4 x i32] undef\ndefine spir_kernel void @k() {\n" + body +
           "\nret void\n}";
  };
  const std::string store = "store i32 1, ptr addrspace(3) getelementptr (i8, ptr addrspace(3) @tile, i64 8)";
  EXPECT_THAT(runPass("make-item-function", kernelThat(store)),
              AllOf(HasSubstr("ptr addrspace(3) noalias align 128"), has(1, "@tile"), has(1, "store i32 1")));
  EXPECT_THAT(runPass("make-item-function", kernelThat("")), lacks("ptr addrspace(3)"));
}

TEST(FoldKnownWords, FoldsOnlyWhollyKnownReads) {
  const std::string text = item("%v = add i32 %x, %n\n%wide = load i64, ptr addrspace(2) %n.address");
  EXPECT_THAT(runPass("fold-known-words", text, {.knownWords = {{120, 9}}}),
              AllOf(HasSubstr("add i32 %x, 9"), HasSubstr("load i64")));
  EXPECT_TRUE(leavesAlone("fold-known-words", text, {.knownWords = {{124, 9}}}));
}

TEST(FoldKnownWords, NarrowsSizesThatAreKnownToFit) {
  const std::string text = item("%size = load i64, ptr addrspace(2) %launch");
  EXPECT_THAT(runPass("fold-known-words", text, {.facts = kNarrowIds}), HasSubstr("zext nneg i32"));
  EXPECT_TRUE(leavesAlone("fold-known-words", text));
}

TEST(LowerWorkItemIds, CountsIn32BitsOnlyWhereIdsFit) {
  const std::string text = item("%id = call i64 @__ls_global_id(i32 1)\nstore i64 %id, ptr addrspace(1) %a",
                                "declare i64 @__ls_global_id(i32)");
  EXPECT_THAT(runPass("lower-work-item-ids", text, {.facts = kNarrowIds}),
              AllOf(ContainsRegex("add nuw nsw i32 %[0-9]+, %y"), lacks("call i64")));
  EXPECT_THAT(runPass("lower-work-item-ids", text), AllOf(HasSubstr("add nuw i64"), lacks("add nuw nsw i32")));
}

TEST(LowerWorkItemIds, LeavesOtherCalls) {
  EXPECT_THAT(runPass("lower-work-item-ids", item("call void @__ls_barrier()")),
              AllOf(HasSubstr("call void @__ls_barrier()"), has(1, " load ")));
}

TEST(SplitVectors, LeavesNoVector) {
  EXPECT_THAT(runPass("split-vectors", item(R"(
                  %v = load <4 x i16>, ptr addrspace(1) %a
                  %pairs = bitcast <4 x i16> %v to <2 x i32>
                  %sum = call i32 @llvm.vector.reduce.add.v2i32(<2 x i32> %pairs)
                  store i32 %sum, ptr addrspace(1) %b)")),
              AllOf(has(4, "load i16"), lacks("x i16>"), lacks("call i32")));
  EXPECT_TRUE(leavesAlone("split-vectors", item("%v = bitcast i32 %x to float")));
}

TEST(ExpandMemoryIntrinsics, ExpandsKnownLengths) {
  const auto copyOf = [](const std::string& length) {
    return item("call void @llvm.memcpy(ptr addrspace(1) align 4 %a, ptr addrspace(1) align 4 %b, i32 " + length +
                ", i1 false)");
  };
  EXPECT_THAT(runPass("expand-memory-intrinsics", copyOf("12")), AllOf(has(3, "store i32"), lacks("call void")));
  EXPECT_THAT(runPass("expand-memory-intrinsics", copyOf("6")), has(3, "store i16"));
  EXPECT_THAT(runPass("expand-memory-intrinsics", copyOf("4096")), AllOf(has(1, "store i32"), HasSubstr("phi i64")));
  EXPECT_TRUE(leavesAlone("expand-memory-intrinsics", copyOf("%n")));
}

TEST(UnrollShortLoops, UnrollsKnownShortCounts) {
  const std::string body = "store volatile i32 %i, ptr addrspace(1) %a";
  EXPECT_THAT(runPass("unroll-short-loops", item(loop("3", body))), AllOf(has(3, "store"), lacks("phi")));
  EXPECT_TRUE(leavesAlone("unroll-short-loops", item(loop("%n", body))));
  EXPECT_TRUE(leavesAlone("unroll-short-loops", item(loop("100000", body))));
}

TEST(UnrollRowWalks, UnrollsRowsButNotColumns) {
  const auto walk = [](const std::string& row, const std::string& column) {
    return item(loop("%n", "%row = mul nsw i32 " + row + ", 1000\n%index = add nsw i32 %row, " + column + R"(
        %wide = sext i32 %index to i64
        %p = getelementptr float, ptr addrspace(1) %a, i64 %wide
        store float 0.0, ptr addrspace(1) %p)"));
  };
  EXPECT_THAT(runPass("unroll-row-walks", walk("%x", "%i")), has(4 + 1, "store float"));
  EXPECT_TRUE(leavesAlone("unroll-row-walks", walk("%i", "%x")));
}

TEST(UnrollStreams, UnrollsLoopsThatReadMemory) {
  const std::string address = "%p = getelementptr float, ptr addrspace(1) %a, i32 %i\n";
  const std::string copy = "%v = load float, ptr addrspace(1) %p\nstore float %v, ptr addrspace(1) %b";
  EXPECT_THAT(runPass("unroll-streams", item(loop("%n", address + copy))), has(4 + 1, "load float"));
  EXPECT_TRUE(leavesAlone("unroll-streams", item(loop("%n", address + "store float 0.0, ptr addrspace(1) %p"))));
}

TEST(DropPrivateVolatility, KeepsThatOfSharedMemory) {
  const std::string own = item("%own = alloca i32\nstore volatile i32 %x, ptr %own\n%v = load volatile i32, ptr %own");
  EXPECT_THAT(runPass("drop-private-volatility", own), lacks("volatile"));
  EXPECT_TRUE(leavesAlone("drop-private-volatility", item("store volatile i32 %x, ptr addrspace(3) %l")));
}

TEST(CutIntoPieces, CutsOnlyVeryLongFunctions) {
  const auto stores = [](size_t count) {
    std::string body;
    for (size_t index = 0; index < count; ++index) body += "store volatile i32 %x, ptr addrspace(1) %a\n";
    return item(body);
  };
  const std::string pieces = runPass("cut-into-pieces", stores(20000));
  EXPECT_GE(occurrences(pieces, "define "), 8U);
  EXPECT_THAT(pieces, has(20000, "store volatile"));
  EXPECT_TRUE(leavesAlone("cut-into-pieces", stores(2000)));
}

TEST(CutIntoPieces, LetsTheFirstVariableMoveIntoAPiece) {
  std::string text = "define void @f(i32 %x, ptr %a) {\n%variable = alloca i32\n";
  for (size_t index = 0; index < 20000; ++index) text += "store volatile i32 %x, ptr %a\n";
  text += R"(call void @llvm.lifetime.start.p0(ptr %variable)
             store volatile i32 %x, ptr %variable
             call void @llvm.lifetime.end.p0(ptr %variable)
             ret void })";
  EXPECT_THAT(runPass("cut-into-pieces", text), AllOf(has(20001, "store volatile"), has(1, "alloca")));
}

TEST(CheapenInstructions, ConvertsOnlySmallNumbersByAdding) {
  const auto converting = [](const std::string& mask) {
    return item("%low = and i32 %n, " + mask + "\n%v = uitofp i32 %low to float\nstore float %v, ptr addrspace(1) %a");
  };
  EXPECT_THAT(runPass("cheapen-instructions", converting("255")),
              AllOf(HasSubstr("or i32 %low, 1258291200"), HasSubstr("fsub float"), lacks("uitofp")));
  EXPECT_TRUE(leavesAlone("cheapen-instructions", converting("16777215")));
}

TEST(CheapenInstructions, TestsACounterAfterAStepThatCannotWrap) {
  const auto counting = [](const std::string& flags) {
    return item("br label %loop\nloop:\n%i = phi i32 [0, %entry], [%next, %loop]\n%next = add " + flags +
                " i32 %i, 2\n%more = icmp ult i32 %i, 255\nbr i1 %more, label %loop, label %end\nend:");
  };
  EXPECT_THAT(runPass("cheapen-instructions", counting("nuw")), HasSubstr("icmp ult i32 %next, 257"));
  EXPECT_TRUE(leavesAlone("cheapen-instructions", counting("")));
}

TEST(OutlineScalarTails, OutlinesOnlyManyBranchesAfterVectorWork) {
  const auto testing = [](int components) {
    std::string body = R"(br label %loop
      loop:
      %i = phi i32 [0, %entry], [%next, %latch]
      %v = load <16 x i32>, ptr addrspace(1) %a
      %w = mul <16 x i32> %v, %v
      )";
    for (int index = 0; index < components; ++index) {
      const std::string n = std::to_string(index);
      body +=
          "%c" + n + " = extractelement <16 x i32> %w, i32 " + n + "\n%hit" + n + " = icmp eq i32 %c" + n + ", %n\n";
      body += "br i1 %hit" + n + ", label %note" + n + ", label %on" + n + "\nnote" + n + ":\n";
      body += "store i32 %i, ptr addrspace(1) %b\nbr label %on" + n + "\non" + n + ":\n";
    }
    return item(body + R"(br label %latch
      latch:
      %next = add i32 %i, 1
      %more = icmp ult i32 %next, %n
      br i1 %more, label %loop, label %end
      end:)");
  };
  EXPECT_THAT(runPass("outline-scalar-tails", testing(16)), AllOf(has(2, "define "), HasSubstr("noinline")));
  EXPECT_TRUE(leavesAlone("outline-scalar-tails", testing(2)));
}

TEST(PromoteLocally, PromotesOnlyWhatIsAccessedWhole) {
  const auto reading = [](const std::string& type) {
    return item("%own = alloca i32\nstore i32 %x, ptr %own\n%v = load " + type + ", ptr %own\nstore " + type +
                " %v, ptr addrspace(1) %a");
  };
  EXPECT_THAT(runPass("promote-locally", reading("i32")), AllOf(lacks("alloca"), HasSubstr("store i32 %x, ptr addr")));
  EXPECT_TRUE(leavesAlone("promote-locally", reading("i8")));
}

TEST(OutlineRetryLoops, OutlinesRetriesButNotLocks) {
  const auto swapLoop = [](const std::string& expected) {
    return item(R"(br label %retry
      retry:
        %old = phi i32 [0, %entry], [%seen, %retry]
        %new = add i32 %old, %x
        %pair = cmpxchg ptr addrspace(1) %a, i32 )" +
                expected + R"(, i32 %new monotonic monotonic
        %seen = extractvalue {i32, i1} %pair, 0
        %swapped = extractvalue {i32, i1} %pair, 1
        br i1 %swapped, label %done, label %retry
      done:)");
  };
  EXPECT_THAT(runPass("outline-retry-loops", swapLoop("%old")), HasSubstr("call void @item.retry("));
  EXPECT_TRUE(leavesAlone("outline-retry-loops", swapLoop("0")));
}

TEST(LowerLocalAtomics, LeavesGlobalMemoryAtomic) {
  EXPECT_THAT(runPass("lower-local-atomics", item(R"(%v = atomicrmw add ptr addrspace(3) %l, i32 1 monotonic
                  %w = cmpxchg ptr addrspace(3) %l, i32 0, i32 1 seq_cst seq_cst)")),
              AllOf(lacks("atomicrmw"), lacks("cmpxchg"), has(2, "store i32")));
  EXPECT_TRUE(leavesAlone("lower-local-atomics", item("%v = atomicrmw add ptr addrspace(1) %a, i32 1 monotonic")));
}

TEST(LowerPrivateMemory, InterleavesUnlessTheAddressEscapes) {
  const std::string array = R"(%array = alloca [10 x i32]
      %p = getelementptr i32, ptr %array, i32 %n
      store i32 %x, ptr %p
  )";
  EXPECT_THAT(runPass("lower-private-memory", item(array)),
              AllOf(lacks("alloca"), HasSubstr("getelementptr [4 x i8]")));
  EXPECT_THAT(runPass("lower-private-memory", item(array + "store ptr %p, ptr addrspace(1) %a")),
              AllOf(lacks("alloca"), HasSubstr("getelementptr [40 x i8]")));
  EXPECT_TRUE(leavesAlone("lower-private-memory", item("store i32 %x, ptr addrspace(1) %a")));
}

TEST(NormalizeControlFlow, LeavesOnlyBranches) {
  EXPECT_THAT(runPass("normalize-control-flow", item(R"(switch i32 %x, label %done [i32 1, label %one]
                one:
                  unreachable
                done:)")),
              AllOf(lacks("switch"), lacks("unreachable")));
  EXPECT_TRUE(leavesAlone("normalize-control-flow", item(loop("%n", ""))));
}

TEST(NormalizeControlFlow, GivesOneExitToALoopThatBecomesANest) {
  const std::string text = item(R"(br label %head
      head:
        %i = phi i32 [0, %entry], [%next, %same], [%next, %changed]
        %v = phi i32 [0, %entry], [%v, %same], [%w, %changed]
        %next = add i32 %i, 1
        %more = icmp ult i32 %i, %n
        br i1 %more, label %body, label %done
      body:
        %odd = trunc i32 %i to i1
        br i1 %odd, label %same, label %changed
      same:
        br label %head
      changed:
        %w = add i32 %v, %i
        br label %head
      done:
        store i32 %v, ptr addrspace(1) %a)");
  EXPECT_THAT(runPass("normalize-control-flow", text), AllOf(HasSubstr("head.outer"), HasSubstr("loop.exit.guard")));
}

TEST(NarrowInductions, NarrowsOnlyACounterWhoseValuesFit) {
  const auto countingTo = [](const std::string& end) {
    return item(R"(%low = and i32 %x, 127
        %first = zext i32 %low to i64
        br label %loop
      loop:
        %i = phi i64 [%first, %entry], [%next, %loop]
        store i64 %i, ptr addrspace(1) %a
        %next = add i64 %i, 128
        %more = icmp slt i64 %next, )" +
                end + "\nbr i1 %more, label %loop, label %done\ndone:");
  };
  EXPECT_THAT(runPass("narrow-inductions", countingTo("1000")), AllOf(HasSubstr("phi i32"), lacks("phi i64")));
  EXPECT_TRUE(leavesAlone("narrow-inductions", countingTo("2147483647")));
}

TEST(SplitInductions, SplitsOnlyAroundBarriers) {
  const std::string phi = "%at = phi i32 [%x, %entry], [%at.next, %loop]";
  const std::string body = "store i32 %at, ptr addrspace(1) %a\n%at.next = add i32 %at, %n\n";
  EXPECT_THAT(runPass("split-inductions", item(loop("%n", body + "call void @__ls_barrier()", phi))),
              AllOf(lacks("[ %x, %entry ]"), has(2, "[ 0, %entry ]"), HasSubstr("add i32 %x, ")));
  EXPECT_TRUE(leavesAlone("split-inductions", item(loop("%n", body, phi))));
}

/// The two regions of a kernel that computes the i32 %v before a barrier and stores it afterwards.
std::string regionsKeeping(const std::string& value) {
  return runPass("split-at-barriers", item(value + "\ncall void @__ls_barrier()\nstore i32 %v, ptr addrspace(1) %b"));
}

TEST(SplitAtBarriers, RecomputesWhatFollowsFromIds) {
  EXPECT_THAT(regionsKeeping("%v = mul i32 %x, 3"),
              AllOf(has(2, "@region"), has(2, "mul i32"), has(1, "store i32"), lacks("call void")));
}

TEST(SplitAtBarriers, SavesAUniformValueOnceAndOthersForEachItem) {
  EXPECT_THAT(regionsKeeping("%v = load i32, ptr addrspace(1) %a"), AllOf(has(2, "store i32"), lacks("[4 x i8]")));
  EXPECT_THAT(regionsKeeping("%p = getelementptr i32, ptr addrspace(1) %a, i32 %x\n%v = load i32, ptr addrspace(1) %p"),
              AllOf(has(2, "store i32"), has(2, "getelementptr [4 x i8]")));
}

TEST(SplitAtBarriers, LeavesAFunctionWithoutBarriers) {
  EXPECT_TRUE(leavesAlone("split-at-barriers", item("store i32 %x, ptr addrspace(1) %a")));
}

TEST(IsolateIndices, GivesAnAddressItsOwnExtension) {
  const std::string extension = "%wide = sext i32 %x to i64\nstore i64 %wide, ptr addrspace(1) %b\n";
  EXPECT_THAT(runPass("isolate-indices", item(extension + "%p = getelementptr i8, ptr addrspace(1) %a, i64 %wide")),
              AllOf(has(2, "sext i32 %x"), has(1, "!lockstep.index")));
  EXPECT_TRUE(leavesAlone("isolate-indices", item(extension)));
}

TEST(IsolateIndices, NarrowsOnlyWithinSmallObjects) {
  const std::string body = R"(%wide = zext i32 %x to i64
      %index = add i64 %wide, %groupX
      %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 %index)";
  EXPECT_THAT(runPass("isolate-indices", itemWithSmallBuffers(body)),
              AllOf(HasSubstr("add i32 %x"), HasSubstr("!\"small\""), lacks("zext")));
  EXPECT_TRUE(leavesAlone("isolate-indices", item(body)));
}

TEST(IsolateIndices, ExtendsANarrowedIndexAfterItsDefinition) {
  EXPECT_THAT(runPass("isolate-indices", itemWithSmallBuffers(R"(%wide = zext i32 %x to i64
                  %inner = add i64 %wide, %groupX
                  %outer = and i64 %inner, 4294967295
                  %p = getelementptr inbounds i32, ptr addrspace(1) %a, i64 %outer
                  %q = getelementptr inbounds i32, ptr addrspace(1) %b, i64 %inner)")),
              AllOf(has(1, "add i32"), has(2, "!lockstep.index")));
}

TEST(LowerHalves, LeavesNoHalfInArithmeticOrAtomics) {
  EXPECT_THAT(runPass("lower-halves", item(R"(%v = load half, ptr addrspace(1) %a
                  %w = fmul half %v, %v
                  %old = atomicrmw fadd ptr addrspace(1) %b, half %w monotonic
                  store half %old, ptr addrspace(1) %a)")),
              AllOf(HasSubstr("fmul float"), HasSubstr("cmpxchg"), HasSubstr("store i16"), lacks(" half")));
  EXPECT_TRUE(leavesAlone("lower-halves", item("%v = fmul float 2.0, 3.0")));
}

#ifdef __x86_64__
TEST(FoldTargetConstants, FusesOnlyWithFma) {
  const std::string text =
      item("%v = sitofp i32 %x to float\n%w = call float @llvm.fmuladd(float %v, float %v, float %v)");
  EXPECT_THAT(runPass("fold-target-constants", text, {.cpu = "x86-64-v3"}), HasSubstr("call float @llvm.fma."));
  EXPECT_THAT(runPass("fold-target-constants", text, {.cpu = "x86-64-v2"}),
              AllOf(HasSubstr("fmul "), lacks("call float")));
  EXPECT_TRUE(leavesAlone("fold-target-constants", item("%v = fmul float 2.0, 3.0\n%w = fadd float %v, %v")));
}

TEST(LowerVectorPrimitives, UsesTheProcessorsEstimate) {
  const std::string text =
      item("%v = call float @__ls_rsqrt_estimate(float 2.0)", "declare float @__ls_rsqrt_estimate(float)");
  EXPECT_THAT(runPass("lower-vector-primitives", text, {.cpu = "x86-64-v2"}), HasSubstr("@llvm.x86.sse.rsqrt.ps"));
  EXPECT_THAT(runPass("lower-vector-primitives", text, {.cpu = "x86-64-v4"}), HasSubstr("@llvm.x86.avx512.rsqrt14"));
  EXPECT_TRUE(leavesAlone("lower-vector-primitives", item("call void @__ls_barrier()")));
}

TEST(AvoidBackEndFaults, HidesTheMasksOfLoadsOnlyWithAvx512) {
  const std::string text = R"(define <4 x i32> @f(ptr %p, <4 x i1> %mask) {
      %v = call <4 x i32> @llvm.masked.load.v4i32.p0(ptr %p, <4 x i1> %mask, <4 x i32> poison)
      ret <4 x i32> %v
    })";
  EXPECT_THAT(runPass("avoid-back-end-faults", text, {.cpu = "x86-64-v4"}), HasSubstr(" asm "));
  EXPECT_THAT(runPass("avoid-back-end-faults", text, {.cpu = "x86-64-v3"}), lacks(" asm "));
}

TEST(AvoidBackEndFaults, HidesAWideMaskInPiecesThatFitRegisters) {
  const std::string text = R"(define <100 x i8> @f(ptr %p, <100 x i1> %mask) {
      %v = call <100 x i8> @llvm.masked.load.v100i8.p0(ptr %p, <100 x i1> %mask, <100 x i8> poison)
      ret <100 x i8> %v
    })";
  EXPECT_THAT(runPass("avoid-back-end-faults", text, {.cpu = "x86-64-v4"}), has(2, "call <64 x i1> asm "));
}
#endif

}  // namespace
}  // namespace lockstep::test
