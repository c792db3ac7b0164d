// Runs the parts of the language that the frontend rewrites.
#include <gmock/gmock.h>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;

class Language : public ClTest {
 protected:
  /// What one work-item of `k(global int* out)` writes.
  std::vector<int> resultsOf(const std::string& source, size_t count, const std::string& options = "") {
    const auto out = zeros<int>(count);
    run(createKernel(buildProgram(source, options), "k"), {.global = {1}}, out);
    return read(out);
  }
};

TEST_F(Language, ProgramScopeVariablesAreSharedByKernelsAndLaunches) {
  const Program program = buildProgram(R"(
      global int counter = 5;
      global int zeroed[3];
      global struct { char tag; int3 vector; global int* pointer; } record = {7, (int3)(1, 2, 3), &zeroed[1]};
      constant int table[2] = {10, 20};
      constant int* global entry = &table[1];
      global int* constant alias = &counter;
      kernel void change() { static int calls; counter += ++calls; *record.pointer = 9; }
      kernel void show(global int* out) {
        out[0] = *alias; out[1] = zeroed[1] + zeroed[2]; out[2] = record.tag + record.vector.z; out[3] = *entry;
        out[4] = entry - table;
      })",
                                       "-cl-std=CL3.0");
  const auto out = zeros<int>(5);
  run(createKernel(program, "change"), {.global = {1}});
  run(createKernel(program, "change"), {.global = {1}});
  run(createKernel(program, "show"), {.global = {1}}, out);
  EXPECT_THAT(read(out), ElementsAre(8, 9, 10, 20, 1));
}

TEST_F(Language, AVectorLiteralTakesASwizzleOfAnyExpression) {
  EXPECT_THAT(resultsOf(R"(kernel void k(global int* out) {
                  const int4 v = (int4)(1, 2, 3, 4);
                  vstore4((int4)((int2)5, (out[0] == 0 ? v : (int4)9).s12), 0, out);
                  vstore4((int4)(((int4)(6, 7, 8, 9)).s31, (v + v).s0, (-v).s3), 1, out);
                })",
                        8),
              ElementsAre(5, 5, 2, 3, 9, 7, 2, -4));
}

TEST_F(Language, AKernelCallsAKernelWithACopyOfItsStructure) {
  EXPECT_THAT(resultsOf(R"(
      typedef struct { int a, b; } Pair;
      kernel void inner(global int* out, Pair pair) { pair.a += pair.b; *out = pair.a; }
      kernel void k(global int* out) { Pair pair = {1, 2}; inner(out, pair); out[1] = pair.a; })",
                        2),
              ElementsAre(3, 1));
}

TEST_F(Language, InlineFunctionsNeedNoOtherDefinition) {
  const std::string source = R"(
      inline int one(void) { return 1; }
      __attribute__((noinline)) inline int two(void) { return 2; }
      extern inline int three(void) { return 3; }
      inline kernel void k(global int* out) { *out = 100 * one() + 10 * two() + three(); })";
  EXPECT_THAT(resultsOf(source, 1), ElementsAre(123));
  EXPECT_THAT(resultsOf(source, 1, "-cl-opt-disable -g"), ElementsAre(123));
}

TEST_F(Language, AProgramsOwnOverloadWinsAndHidesNoOther) {
  EXPECT_THAT(resultsOf(R"(
      typedef struct { int value; } Box;
      __attribute__((overloadable)) int max(Box a, Box b) { return max(a.value, b.value); }
      __attribute__((overloadable)) int min(int a, int b) { return 42; }
      kernel void k(global int* out) {
        out[0] = max((Box){3}, (Box){4}); out[1] = min(1, 2); out[2] = min((int2)1, (int2)2).x;
      })",
                        3),
              ElementsAre(4, 42, 1));
}

TEST_F(Language, NamesOfTheCLibraryAreFree) {
  EXPECT_THAT(resultsOf(R"(
      float sqrtf(float x) { return x + 1; }
      void memset(global int* p) { *p = 7; }
      kernel void k(global int* out) {
        int large[4096] = {0};
        large[out[0]] = sqrtf(16);
        out[0] = large[out[1]];
        memset(out + 1);
      })",
                        2),
              ElementsAre(17, 7));
}

TEST_F(Language, MemoryMayBeReadAsAnotherType) {
  EXPECT_THAT(resultsOf("kernel void k(global int* out) { *out = 1; *(global float*)out = 2; out[1] = *out; }", 2),
              ElementsAre(0x40000000, 0x40000000));
}

TEST_F(Language, AtomicCmpxchgTakesSixtyFourBits) {
  EXPECT_THAT(resultsOf("kernel void k(global ulong* out) { atomic_cmpxchg(out, 0UL, 0x200000001UL); }", 2),
              ElementsAre(1, 2));
}

TEST_F(Language, LongLongAndClangsMathBuiltinsNeedNoCRuntime) {
  EXPECT_THAT(resultsOf(R"(
      kernel void k(global int* out) {
        const int zero = out[0];
        out[0] = (-700LL + zero) / (7 + zero);
        out[1] = (float)((5ULL + zero) << 70) / 0x1p70f;
        out[2] = __builtin_exp2f(3 + zero) + __builtin_fmod(7.0 + zero, 4.0) + 0.5;
      })",
                        3),
              ElementsAre(-100, 5, 11));
}

}  // namespace
}  // namespace lockstep::test
