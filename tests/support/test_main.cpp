#include <CL/cl.h>
#include <gmock/gmock.h>

#include "support/environment.hpp"

namespace {

/// The status by which CTest knows a skipped test.
constexpr int kSkipped = 77;

bool hasGpu() {
  cl_platform_id platform = nullptr;
  cl_uint count = 0;
  return clGetPlatformIDs(1, &platform, nullptr) == CL_SUCCESS &&
         clGetDeviceIDs(platform, CL_DEVICE_TYPE_GPU, 0, nullptr, &count) == CL_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  const lockstep::test::TemporaryFolder cache;
  lockstep::test::useThisBuild(cache);
  // The process of a death test has to find the library untouched.
  const bool isDeathTest = std::string_view(argv[argc - 1]).starts_with("--gtest_internal_run_death_test");
  testing::InitGoogleMock(&argc, argv);
  if (lockstep::test::testsGpu() && !isDeathTest && !hasGpu()) return kSkipped;
  return RUN_ALL_TESTS();
}
