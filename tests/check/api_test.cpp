#include "check/fixture/check_session.hpp"

namespace lockstep::test {
namespace {

using namespace testing;

using CheckedApi = CheckTest;

TEST_F(CheckedApi, CountsARefusalWhateverItsNumbers) {
  const Kernel one = kernel("kernel void one(int value) {}");
  for (cl_uint index = 8; index < 13; ++index) clSetKernelArg(one, index, sizeof index, &index);
  const std::vector<Finding> findings = takeFindings();
  ASSERT_THAT(findings,
              ElementsAre(says("error: clSetKernelArg failed with CL_INVALID_ARG_INDEX: kernel 'one' has 1")));
  EXPECT_EQ(findings[0].count, 5);
  EXPECT_EQ(findings[0].report.call, "clSetKernelArg");
  EXPECT_EQ(findings[0].report.code, "CL_INVALID_ARG_INDEX");

  setArguments(one, 1);
  EXPECT_THAT(takeFindings(), IsEmpty());
}

TEST_F(CheckedApi, AProbeIsAWarning) {
  cl_uint count = 0;
  clGetDeviceIDs(platform(), CL_DEVICE_TYPE_CUSTOM, 0, nullptr, &count);
  clGetDeviceInfo(device(), 0x7777, sizeof count, &count, nullptr);
  EXPECT_THAT(takeFindings(), ElementsAre(says("warning: clGetDeviceIDs"), says("warning: clGetDeviceInfo")));

  clGetDeviceInfo(device(), CL_DEVICE_NAME, 1, &count, nullptr);
  EXPECT_THAT(takeFindings(), ElementsAre(says("error: clGetDeviceInfo")));
}

TEST_F(CheckedApi, AFailedBuildGivesItsLog) {
  clBuildProgram(createProgram("kernel void broken() { missing; }"), 0, nullptr, "", nullptr, nullptr);
  EXPECT_THAT(takeFindings(), ElementsAre(AllOf(says("CL_BUILD_PROGRAM_FAILURE"), says("undeclared identifier"))));
}

TEST_F(CheckedApi, TheDriversVersionKeepsBinariesWithLinesApart) {
  EXPECT_THAT(infoText(clGetDeviceInfo, device(), CL_DRIVER_VERSION), EndsWith("+lines"));
}

}  // namespace
}  // namespace lockstep::test
