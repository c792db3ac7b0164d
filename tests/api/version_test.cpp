// What OpenCL 3.1 adds to the host API.
#include <CL/cl_icd.h>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Not;
using testing::StartsWith;

class Version : public ClTest {
 protected:
  bool isLatest() { return infoText(clGetDeviceInfo, device(), CL_DEVICE_IL_VERSION).ends_with("SPIR-V_1.4"); }

  cl_int suggest(cl_kernel kernel, const std::vector<size_t>& global, size_t* local) {
    const auto function = reinterpret_cast<clGetKernelSuggestedLocalWorkSizeKHR_fn>(
        clGetExtensionFunctionAddressForPlatform(platform(), "clGetKernelSuggestedLocalWorkSizeKHR"));
    return function(queue(), kernel, global.size(), nullptr, global.data(), local);
  }
};

TEST_F(Version, FollowsTheSpirvThatTheInstallTakes) {
  const int minor = isLatest() ? 1 : 0;
  const std::string text = "OpenCL 3." + std::to_string(minor) + " ";
  EXPECT_THAT(infoText(clGetPlatformInfo, platform(), CL_PLATFORM_VERSION), StartsWith(text));
  EXPECT_THAT(infoText(clGetDeviceInfo, device(), CL_DEVICE_VERSION), StartsWith(text));
  EXPECT_EQ(info<cl_version>(clGetDeviceInfo, device(), CL_DEVICE_NUMERIC_VERSION), CL_MAKE_VERSION(3, minor, 0));
  const auto out = zeros<int>(3);
  run(buildKernel(R"(kernel void test(global int* out) {
        vstore3((int3)(__OPENCL_VERSION__, __OPENCL_C_VERSION__, CL_VERSION_3_1), 0, out);
      })",
                  "-cl-std=CL3.1 -Werror"),
      {.global = {1}}, out);
  EXPECT_THAT(read(out), ElementsAre(300 + 10 * minor, 310, 310));
}

TEST_F(Version, DecidesWhetherALocalArgumentMayBeEmpty) {
  const Kernel kernel = buildKernel("kernel void test(local int* none, global int* out) { *out = 7; }");
  ASSERT_EQ(clSetKernelArg(kernel, 0, 0, nullptr), isLatest() ? CL_SUCCESS : CL_INVALID_ARG_SIZE);
  if (!isLatest()) return;
  const auto out = zeros<int>(1);
  run(kernel, {.global = {1}}, LocalBytes{0}, out);
  EXPECT_THAT(read(out), ElementsAre(7));
}

TEST_F(Version, UuidsNameTheDeviceAndTheDriver) {
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  const auto ofDevice = info<Uuid>(clGetDeviceInfo, device(), CL_DEVICE_UUID_KHR);
  EXPECT_THAT(ofDevice, Not(Each(0)));
  EXPECT_NE(ofDevice, info<Uuid>(clGetDeviceInfo, device(), CL_DRIVER_UUID_KHR));
  EXPECT_EQ(info<cl_bool>(clGetDeviceInfo, device(), CL_DEVICE_LUID_VALID_KHR), CL_FALSE);
}

TEST_F(Version, SuggestsTheLocalSizeThatALaunchTakes) {
  for (const std::string attribute : {"", "__attribute__((reqd_work_group_size(5, 1, 1)))"}) {
    const Kernel kernel = buildKernel(attribute + R"(kernel void test(global ulong* out) {
      if (get_global_id(0) + get_global_id(1) + get_global_id(2) > 0) return;
      for (uint d = 0; d < 3; d++) out[d] = get_local_size(d);
    })");
    const auto out = zeros<size_t>(3);
    for (const auto& global : std::vector<std::vector<size_t>>{{5}, {40960}, {320, 200}, {35, 6, 9}}) {
      run(kernel, {.global = global}, out);
      std::vector<size_t> local(3, 1);
      ASSERT_EQ(suggest(kernel, global, local.data()), CL_SUCCESS);
      EXPECT_EQ(local, read(out));
    }
  }
}

TEST_F(Version, RefusesToSuggestForWhatCannotBeLaunched) {
  const Kernel kernel = buildKernel("kernel void test(int n) {}");
  std::array<size_t, 4> local{};
  EXPECT_EQ(suggest(kernel, {64}, local.data()), CL_INVALID_KERNEL_ARGS);
  setArguments(kernel, 1);
  EXPECT_EQ(suggest(nullptr, {64}, local.data()), CL_INVALID_KERNEL);
  EXPECT_EQ(suggest(kernel, {1, 1, 1, 1}, local.data()), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(suggest(kernel, {64, 0}, local.data()), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(suggest(kernel, {64}, nullptr), CL_INVALID_VALUE);
}

TEST_F(Version, TheDispatchTableGoesOnAfterOpenCl30) {
  const auto* slots = *reinterpret_cast<void* const* const*>(platform());
  EXPECT_EQ(slots[offsetof(cl_icd_dispatch, clSetContextDestructorCallback) / sizeof(void*) + 1],
            clGetExtensionFunctionAddressForPlatform(platform(), "clGetKernelSuggestedLocalWorkSizeKHR"));
}

}  // namespace
}  // namespace lockstep::test
