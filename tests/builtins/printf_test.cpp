#include <set>
#include <sstream>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

class Printf : public ClTest {
 protected:
  template <typename... Arguments>
  std::string outputOf(const std::string& source, size_t items, const Arguments&... arguments) {
    const Kernel kernel = buildKernel(source);
    setArguments(kernel.get(), arguments...);
    testing::internal::CaptureStdout();
    EXPECT_EQ(enqueue(kernel, {.global = {items}}), CL_SUCCESS);
    EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
    return testing::internal::GetCapturedStdout();
  }

  std::string printed(const std::string& arguments) {
    return outputOf("kernel void test() { printf(" + arguments + "); }", 1);
  }
};

TEST_F(Printf, Integers) {
  EXPECT_EQ(printed(R"("%d %5i|%-4u|%#x %08X %o %+.3d", -1, 42, 7u, 255, 0xbeef, 8, 5)"),
            "-1    42|7   |0xff 0000BEEF 10 +005");
  EXPECT_EQ(printed(R"("%hhd %hu %ld %lu %x %c%%", 255, -1, LONG_MIN, ULONG_MAX, (char)-1, 'A')"),
            "-1 65535 -9223372036854775808 18446744073709551615 ffffffff A%");
}

TEST_F(Printf, SizesAndPointerDifferences) {
  EXPECT_EQ(printed(R"("%zu %#zx %td %ti", (size_t)-1, (size_t)1 << 40, (ptrdiff_t)-5000000000, (ptrdiff_t)7)"),
            "18446744073709551615 0x10000000000 -5000000000 7");
}

TEST_F(Printf, Floats) {
  EXPECT_EQ(printed(R"("%f %.2e %g %a %6.1F %f", 1.5f, 12345.678, 1e-5f, 0.5, INFINITY, -0.0f)"),
            "1.500000 1.23e+04 1e-05 0x1p-1    INF -0.000000");
}

TEST_F(Printf, Vectors) {
  EXPECT_EQ(printed(R"("%v4hhd %#v2hx %v3hld %v2lu", (char4)(-1, 2, -3, 4), (ushort2)(1, 65535), (int3)(-5, 6, 7),
                       (ulong2)(0, -1))"),
            "-1,2,-3,4 0x1,0xffff -5,6,7 0,18446744073709551615");
  EXPECT_EQ(printed(R"("%4.1v3hlf|%v2lg|%v16hhu", (float3)(1, 2, 3), (double2)(0.1, 1e300), (uchar16)200)"),
            " 1.0, 2.0, 3.0|0.1,1e+300|200,200,200,200,200,200,200,200,200,200,200,200,200,200,200,200");
}

TEST_F(Printf, Halves) {
  EXPECT_EQ(outputOf(R"(#pragma OPENCL EXTENSION cl_khr_fp16 : enable
                        kernel void test() { printf("%g %v2hg", 0.1h, (half2)(HALF_MAX, -2)); })",
                     1),
            "0.0999756 65504,-2");
}

TEST_F(Printf, StringsAndPointers) {
  EXPECT_EQ(printed(R"("[%s][%5.2s][%s][%s] %p", "100%d", "abc", "", "skipped" + 4, (global void*)0x1230)"),
            "[100%d][   ab][][ped] 0x1230");
}

TEST_F(Printf, StringsChosenAtRunTime) {
  EXPECT_EQ(outputOf(R"(void say(constant char* format, constant char* word) { printf(format, word); }
                        kernel void test(int n) { say("%s,", n ? "yes" : "no"); say("<%s>", n ? "" : "zero"); })",
                     1, 0),
            "no,<zero>");
}

TEST_F(Printf, MalformedConversionsAndMissingArgumentsPrintAsWritten) {
  EXPECT_EQ(printed(R"("%n %99999999999d %d %s %d %", 1, 2)"), "%n %99999999999d 1 (not a string literal) %d %");
}

TEST_F(Printf, EachItemsLineIsWhole) {
  std::istringstream output(outputOf(R"(kernel void test() {
      int i = get_global_id(0);
      if (i % 3 == 0) printf("item %d of %s\n", i, "many");
    })",
                                     1000));
  std::multiset<std::string> lines;
  for (std::string line; std::getline(output, line);) lines.insert(line);
  std::multiset<std::string> expected;
  for (int i = 0; i < 1000; i += 3) expected.insert("item " + std::to_string(i) + " of many");
  EXPECT_EQ(lines, expected);
}

TEST_F(Printf, AFullBufferDropsWholeCallsAndTheyReturnMinusOne) {
  // A call with a 16-component vector takes at least 128 bytes.
  const size_t calls = info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_PRINTF_BUFFER_SIZE) / 128;
  const auto failures = zeros<int>(1);
  const std::string output =
      outputOf(R"(kernel void test(global int* failures) { atomic_sub(failures, printf("ab\n", (long16)0)); })", calls,
               failures);
  const size_t dropped = read(failures)[0];
  EXPECT_GT(dropped, 0);
  EXPECT_EQ(output.size(), 3 * (calls - dropped));
}

}  // namespace
}  // namespace lockstep::test
