// Runs kernels in TI's dialect, with plain C linked in, on the DSP device.
#include <gmock/gmock.h>

#include <cstdlib>
#include <numeric>

#include "support/environment.hpp"
#include "support/session.hpp"

namespace lockstep::test {
namespace {

using testing::Each;
using testing::ElementsAre;

/// Each test runs in both tiers.
class TiPrograms : public testing::TestWithParam<const char*> {
 protected:
  static void SetUpTestSuite() { setenv("LOCKSTEP_DEVICES", "dsp", 1); }

  Kernel build(const std::string& source, const std::string& c = "") {
    const std::string object = folder_.path() + "/code.obj";
    const CommandResult compiled = runShell("'" + buildFolder() + "/libexec/lockstep/lockstep-compiler' compile " +
                                            "--target dsp -o '" + object + "' '" + folder_.write("code.c", c) + "'");
    EXPECT_EQ(compiled.status, 0) << compiled.output;
    return session_.buildKernel(source, "\"" + object + "\" -lockstep-codegen=tier=" + GetParam());
  }

  /// What a kernel with this body leaves in `count` elements of `a`.
  template <typename T = int>
  std::vector<T> run(size_t count, const std::string& body, const std::string& c = "",
                     const Range& range = {{1}, {1}}) {
    const auto results = session_.zeros<T>(count);
    const std::string type = std::is_integral_v<T> ? "int" : "float";
    session_.run(build("#include \"dsp_edmamgr.h\"\nkernel void k(global " + type + "* a) {" + body + "}", c), range,
                 results);
    return session_.read(results);
  }

  /// Expects each expression to be true in C.
  void expectInC(const std::string& head, const std::vector<std::string>& expressions) {
    std::string c = head + "\nvoid check(int* a) {\n";
    for (const std::string& expression : expressions) c += "*a++ = " + expression + ";\n";
    const std::vector<int> results = run(expressions.size(), "check(a);", c + "}");
    for (size_t index = 0; index < results.size(); ++index) EXPECT_EQ(results[index], 1) << expressions[index];
  }

  TemporaryFolder folder_;
  Session session_;
};

TEST_P(TiPrograms, UndeclaredFunctionsGetAndGiveTheirOwnTypes) {
  const char* c = R"(float scale(float x, char by, double plus) { return x * by + plus; }
                     float* after(float* p, long long n) { return p + n; }
                     long long wide(void) { return 3LL << 32; }
                     unsigned char narrow(void) { return 200; }
                     struct pair { int x, y; };
                     int second(struct pair p) { return p.y; }
                     int initial(const char* text) { return *text; })";
  EXPECT_THAT(run<float>(6, R"(a[0] = scale(1.5f, -3, 1);
                               *(float*)after(a, 1) = 7;
                               long big = wide();
                               a[2] = big >> 32;
                               a[3] = narrow() + 1;
                               struct { int x, y; } p = {4, 5};
                               if (after(a, 0)) a[4] = second(p);
                               a[5] = initial("A");)",
                         c),
              ElementsAre(-3.5F, 7, 3, 201, 5, 65));
}

TEST_P(TiPrograms, AFunctionMayBeDefinedAfterItsCall) {
  const auto result = session_.zeros<float>(1);
  session_.run(build(R"(kernel void k(global float* a) { *a = late(3); }
                       static float late(float x) { return x / 2; })"),
               {{1}}, result);
  EXPECT_THAT(session_.read(result), ElementsAre(1.5F));
}

TEST_P(TiPrograms, PrivateArraysArePlainMemoryToCAndToServices) {
  const char* c = "int sum(const int* p, int n) { int s = 0; while (n--) s += *p++; return s; }";
  const std::string fill = "int i = get_global_id(0), own[8]; for (int j = 0; j < 8; ++j) own[j] = j + 1;";
  EXPECT_THAT(run(40, fill + "int n = i % 8; a[i] = sum(own, n) - n * (n + 1) / 2 + 1;", c, {{40}, {20}}), Each(1));
  EXPECT_THAT(run(40, fill + R"(EdmaMgr_Handle h = EdmaMgr_alloc(1);
                                EdmaMgr_copy1D1D(h, own + 2, a + i, 4);
                                EdmaMgr_free(h);)",
                  "", {{40}, {20}}),
              Each(3));
}

TEST_P(TiPrograms, WorkItemsThatShareAVariableRunInOrder) {
  std::vector<int> expected(120);
  std::ranges::generate(expected, [next = 5]() mutable { return next++; });
  EXPECT_EQ(run(120, "a[get_global_id(1) * 40 + get_global_id(0)] = next();",
                "far int count = 5; int next(void) { return count++; }", {{40, 3}, {40, 3}}),
            expected);
}

TEST_P(TiPrograms, EachCoreHasItsOwnL2VariablesAndScratchPointers) {
  const char* c = R"(#include <c6x.h>
                     #define LINE (64)
                     #pragma DATA_SECTION(owner, ".mem_l2")
                     #pragma DATA_ALIGN(owner, LINE)
                     int owner;
                     static char* scratch;
                     int isOwn(void) {
                       if (owner == 0) owner = DNUM + 1, scratch = __scratch_l1d_start();
                       __cycle_delay(100000);
                       return owner == DNUM + 1 && scratch == __scratch_l1d_start() && (size_t)&owner % 64 == 0;
                     })";
  EXPECT_THAT(run(64, "a[get_global_id(0)] = isOwn();", c, {{64}, {1}}), Each(1));
}

TEST_P(TiPrograms, FunctionPointersWork) {
  const char* c = R"(static int add(int x) { return x + 10; }
                     static int negate(int x) { return -x; }
                     int (*const table[])(int) = {add, negate};
                     int apply(int i) { return table[i % 2](i); })";
  EXPECT_THAT(run(4, "a[get_global_id(0)] = apply(get_global_id(0));", c, {{4}, {4}}), ElementsAre(10, -1, 12, -3));
}

TEST_P(TiPrograms, AChangedObjectIsLinkedAnew) {
  EXPECT_THAT(run(1, "*a = f();", "int f() { return 1; }"), ElementsAre(1));
  EXPECT_THAT(run(1, "*a = f();", "int f() { return 2; }"), ElementsAre(2));
}

TEST_P(TiPrograms, GroupsMayBeLarge) {
  constexpr size_t kItems = 1U << 17;
  std::vector<int> expected(kItems);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(run(kItems, "a[get_local_id(0)] = get_local_id(0) % get_local_size(0);", "", {{kItems}, {kItems}}),
            expected);
}

TEST_P(TiPrograms, TisOverloadsStandBesideTheStandardOnes) {
  EXPECT_THAT(run(7, R"(a[0] = dot((uchar4)(1, 2, 3, 200), (uchar4)(2));
                        a[1] = dot((char4)(-1, 2, 3, -4), (uchar4)(200));
                        a[2] = dot((short2)(-3, 4), (short2)(5, -6));
                        a[3] = dot((float2)(2), (float2)(3));
                        event_t copied = async_work_group_copy(a + 4, a + 2, 2, 0);
                        wait_group_events(1, &copied);
                        __copy_wait(__copy_1D1D(copied, a + 6, a, 4));)"),
              ElementsAre(412, 0, -39, 12, -39, 12, 412));
}

TEST_P(TiPrograms, VectorsNeedOnlyEightByteAlignment) {
  EXPECT_THAT(run<float>(6, "__mfence(); __clock(); *(float4*)(a + 2) += (float4)(1, 2, 3, 4);"),
              ElementsAre(0, 0, 1, 2, 3, 4));
}

TEST_P(TiPrograms, CHasTisTypesAndALibrary) {
  expectInC(
      R"(#include <assert.h>
               #include <float.h>
               #include <limits.h>
               #include <math.h>
               #include <omp.h>
               #include <stdbool.h>
               #include <stdint.h>
               #include <string.h>
               char text[16]; int exponent; double whole; float two = 2; char* unprototyped();)",
      {"sizeof(long) == 4 && sizeof(int64_t) == 8 && sizeof(size_t) == sizeof(void*)", "ULONG_MAX + 1 == 0",
       "INT64_C(1) << 40 > UINT32_MAX && FLT_MAX > 1e38", "sqrtf(two * 8) == 4 && fabs(pow(two, 10) - 1024) < 1e-9",
       "fabs(sin(M_PI / two) - 1) < 1e-12", "frexpf(two * 6, &exponent) == 0.75f && exponent == 4",
       "modf(two + 0.5, &whole) == 0.5 && ldexp(whole, 3) == 16", "strlen(strcat(strcpy(text, \"ab\"), \"cd\")) == 4",
       "strcmp(text, \"abce\") < 0 && strncmp(text, \"abce\", 3) == 0", "strchr(text, 'c') == text + 2",
       "memcmp(memmove(text + 1, text, two), \"abd\", 4) == 0", "strncpy(text, \"x\", 3)[2] == 0",
       "(srand(1), rand()) == 16838", "(assert(two == 2), abs(-4)) == 4", "omp_get_num_threads() == 1"});
}

TEST_P(TiPrograms, CPrints) {
  testing::internal::CaptureStdout();
  run(1, "greet(*a);", R"(#include <stdio.h>
                          void greet(int formal) {
                            fprintf(stderr, "%s %ld %lld %.1f\n", "one", -2L, 1LL << 40, 0.5f);
                            puts(formal ? "Good day" : "Hi");
                          })");
  EXPECT_THAT(testing::internal::GetCapturedStdout(),
              testing::MatchesRegex(".core [0-7]. one -2 1099511627776 0.5\n.core [0-7]. Hi\n"));
}

TEST_P(TiPrograms, IntrinsicsGiveTheirValues) {
  expectInC(
      "char bytes[16]; __float2_t p;",
      {"(_mem8_f2(bytes + 1) = _ftof2(2, 3), _mem4(bytes + 1) == _ftoi(3))",
       "_hi(_itod(1, 2)) == 1 && _lo(_itod(1, 2)) == 2",
       "(p = _daddsp(_dmpysp(_ftof2(2, 3), _ftof2(4, 5)), _ftof2(1, 2)), _hif2(p) == 9 && _lof2(p) == 17)",
       "(p = _lof2_128(_cmpysp(_ftof2(2, 3), _ftof2(5, 7))), _lof2(p) == 15 && _hif2(p) == -21)",
       "(p = _complex_mpysp(_ftof2(2, 3), _ftof2(5, 7)), _hif2(p) == -11 && _lof2(p) == 29)",
       "_extu(0x12345678, 4, 24) == 0x23 && _ext(0x0f000000, 4, 28) == -1",
       "_clr(~0U, 4, 31) == 15 && _set(0, 0, 3) == 15", "_rcpsp(4) == 0.25f && _rsqrsp(4) == 0.5f && _fabsf(-1) == 1",
       "_lmbd(1, 0) == 32 && _lmbd(0, 0xe0000000) == 3", "_norm(0) == 31 && _norm(-1) == 31 && _norm(1) == 30",
       "_sadd(0x7fffffff, 1) == 0x7fffffff", "_abs(0x80000000) == 0x7fffffff && _smpy(0x8000, 0x8000) == 0x7fffffff",
       "_add2(0x1ffff, 0x10001) == 0x20000", "_sadd2(0x7fff8000, 0x1ffff) == 0x7fff8000",
       "_packlh2(0x11112222, 0x33334444) == 0x22223333", "_saddu4(0xff010203, 0x01010101) == 0xff020304",
       "_swap4(0x11223344) == 0x22114433", "_bitr(1) == 0x80000000"});
}

INSTANTIATE_TEST_SUITE_P(, TiPrograms, testing::Values("quick", "tuned"));

}  // namespace
}  // namespace lockstep::test
