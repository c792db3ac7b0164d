#include "api/api_test.hpp"

#include <CL/cl_icd.h>

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::StartsWith;

using PlatformTest = ApiTest;

/// The platform's own functions. The loader answers some calls itself, and checks the platform of others.
const cl_icd_dispatch& dispatchOf(cl_platform_id platform) {
  return **reinterpret_cast<const cl_icd_dispatch* const*>(platform);
}

TEST_F(PlatformTest, DescribesItself) {
  EXPECT_EQ(infoText(clGetPlatformInfo, platform(), CL_PLATFORM_NAME), "Lockstep");
  EXPECT_EQ(infoText(clGetPlatformInfo, platform(), CL_PLATFORM_PROFILE), "FULL_PROFILE");
  EXPECT_THAT(infoText(clGetPlatformInfo, platform(), CL_PLATFORM_VERSION), StartsWith("OpenCL 3."));
  expectQueryRules(dispatchOf(platform()).clGetPlatformInfo, platform(), CL_PLATFORM_NAME, wrong<cl_platform_id>(),
                   CL_INVALID_PLATFORM);
}

TEST_F(PlatformTest, FillsEverySlotOfTheDispatchTable) {
  const auto* slots = reinterpret_cast<void* const*>(&dispatchOf(platform()));
  EXPECT_EQ(std::count(slots, slots + sizeof(cl_icd_dispatch) / sizeof(void*), nullptr), 0);
}

TEST_F(PlatformTest, ListsPlatformsAndDevices) {
  const cl_icd_dispatch& own = dispatchOf(platform());
  cl_platform_id found = nullptr;
  EXPECT_EQ(own.clGetPlatformIDs(0, &found, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(own.clGetPlatformIDs(1, nullptr, nullptr), CL_INVALID_VALUE);

  cl_device_id first = nullptr;
  cl_uint count = 9;
  EXPECT_EQ(own.clGetDeviceIDs(wrong<cl_platform_id>(), CL_DEVICE_TYPE_ALL, 1, &first, nullptr), CL_INVALID_PLATFORM);
  EXPECT_EQ(clGetDeviceIDs(platform(), 0, 1, &first, nullptr), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform(), 1 << 20, 1, &first, nullptr), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 0, &first, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_ALL, 1, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_CUSTOM, 1, &first, &count), CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(count, 0);
  EXPECT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_DEFAULT, 1, &first, &count), CL_SUCCESS);
  EXPECT_EQ(count, 1);
  EXPECT_EQ(first, device());
}

TEST_F(PlatformTest, FindsExtensionFunctionsAndUnloadsTheCompiler) {
  const cl_icd_dispatch& own = dispatchOf(platform());
  EXPECT_NE(own.clGetExtensionFunctionAddressForPlatform(platform(), "clGetKernelSubGroupInfoKHR"), nullptr);
  EXPECT_EQ(own.clGetExtensionFunctionAddressForPlatform(platform(), "clNoSuchFunction"), nullptr);
  EXPECT_EQ(own.clGetExtensionFunctionAddressForPlatform(platform(), nullptr), nullptr);
  EXPECT_EQ(own.clGetExtensionFunctionAddressForPlatform(wrong<cl_platform_id>(), "clIcdGetPlatformIDsKHR"), nullptr);
  EXPECT_EQ(own.clUnloadPlatformCompiler(platform()), CL_SUCCESS);
  EXPECT_EQ(own.clUnloadPlatformCompiler(wrong<cl_platform_id>()), CL_INVALID_PLATFORM);
}

TEST_F(PlatformTest, RefusesAbsentFeatures) {
  EXPECT_EQ(creationStatus<Memory>(clCreatePipe, context(), 0, 4, 4, nullptr), CL_INVALID_OPERATION);
  EXPECT_EQ(creationStatus<Memory>(clCreatePipe, wrong<cl_context>(), 0, 4, 4, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clGetPipeInfo(makeBuffer(4), CL_PIPE_PACKET_SIZE, 0, nullptr, nullptr), CL_INVALID_MEM_OBJECT);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(context(), device(), queue()), CL_INVALID_OPERATION);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(wrong<cl_context>(), device(), queue()), CL_INVALID_CONTEXT);
  EXPECT_EQ(clSetDefaultDeviceCommandQueue(context(), wrong<cl_device_id>(), queue()), CL_INVALID_DEVICE);
  EXPECT_EQ(creationStatus<Memory>(clCreateFromGLBuffer, context(), 0, 1), CL_INVALID_OPERATION);
  EXPECT_EQ(clEnqueueAcquireGLObjects(queue(), 0, nullptr, 0, nullptr, nullptr), CL_INVALID_OPERATION);
}

using DeviceTest = ApiTest;

TEST_F(DeviceTest, AnswersEveryQueryOfTheStandard) {
  expectQueryRules(clGetDeviceInfo, device(), CL_DEVICE_NAME, wrong<cl_device_id>(), CL_INVALID_DEVICE);
  constexpr cl_device_info kGap = 0x105F;
  constexpr cl_device_info kLast = CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR;
  for (cl_device_info name = CL_DEVICE_TYPE; name <= kLast; ++name) {
    size_t size = 0;
    EXPECT_EQ(clGetDeviceInfo(device(), name, 0, nullptr, &size), name == kGap ? CL_INVALID_VALUE : CL_SUCCESS) << name;
  }
}

TEST_F(DeviceTest, GivesTheSameExtensionsInBothForms) {
  std::string names;
  for (const auto& entry : infoArray<cl_name_version>(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS_WITH_VERSION)) {
    names += (names.empty() ? "" : " ") + std::string(entry.name);
  }
  EXPECT_EQ(infoText(clGetDeviceInfo, device(), CL_DEVICE_EXTENSIONS), names);
  EXPECT_THAT(names, testing::HasSubstr("cl_khr_fp64"));
}

TEST_F(DeviceTest, RootDevicesAreNotCounted) {
  EXPECT_EQ(clReleaseDevice(device()), CL_SUCCESS);
  EXPECT_EQ(clRetainDevice(device()), CL_SUCCESS);
  EXPECT_EQ(deviceInfo<cl_uint>(CL_DEVICE_REFERENCE_COUNT), 1);
  EXPECT_EQ(clRetainDevice(wrong<cl_device_id>()), CL_INVALID_DEVICE);
  EXPECT_EQ(clReleaseDevice(wrong<cl_device_id>()), CL_INVALID_DEVICE);
}

TEST_F(DeviceTest, TimersShareOneClock) {
  cl_ulong before = 0;
  cl_ulong deviceTime = 0;
  cl_ulong hostTime = 0;
  ASSERT_EQ(clGetHostTimer(device(), &before), CL_SUCCESS);
  ASSERT_EQ(clGetDeviceAndHostTimer(device(), &deviceTime, &hostTime), CL_SUCCESS);
  EXPECT_GE(hostTime, before);
  EXPECT_EQ(deviceTime, hostTime);
  EXPECT_EQ(clGetHostTimer(device(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetHostTimer(wrong<cl_device_id>(), &hostTime), CL_INVALID_DEVICE);
  EXPECT_EQ(clGetDeviceAndHostTimer(device(), nullptr, &hostTime), CL_INVALID_VALUE);
  EXPECT_EQ(clGetDeviceAndHostTimer(wrong<cl_device_id>(), &deviceTime, &hostTime), CL_INVALID_DEVICE);
}

class SubDeviceTest : public ApiTest {
 protected:
  using Properties = std::vector<cl_device_partition_property>;

  void SetUp() override {
    if (deviceInfo<cl_uint>(CL_DEVICE_PARTITION_MAX_SUB_DEVICES) < 2)
      GTEST_SKIP() << "the device cannot be partitioned";
  }

  cl_uint units_ = deviceInfo<cl_uint>(CL_DEVICE_MAX_COMPUTE_UNITS);
};

TEST_F(SubDeviceTest, RefusesBadPartitions) {
  const auto status = [&](const Properties& properties) {
    cl_uint count = 0;
    return clCreateSubDevices(device(), properties.data(), 0, nullptr, &count);
  };
  EXPECT_EQ(status({}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN, CL_DEVICE_AFFINITY_DOMAIN_NUMA, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, units_, 0}), CL_DEVICE_PARTITION_FAILED);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_EQUALLY, units_ + 1, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_BY_COUNTS, units_, 1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  EXPECT_EQ(status({CL_DEVICE_PARTITION_BY_COUNTS, -1, 0, 0}), CL_INVALID_DEVICE_PARTITION_COUNT);
  const Properties singles = {CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  cl_device_id one = nullptr;
  EXPECT_EQ(clCreateSubDevices(device(), singles.data(), 1, &one, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clCreateSubDevices(wrong<cl_device_id>(), singles.data(), 0, nullptr, nullptr), CL_INVALID_DEVICE);
}

TEST_F(SubDeviceTest, ShareAContextAndItsBuffers) {
  const Properties properties = {CL_DEVICE_PARTITION_BY_COUNTS, 1, units_ - 1, 0, 0};
  std::array<cl_device_id, 2> parts{};
  ASSERT_EQ(clCreateSubDevices(device(), properties.data(), 2, parts.data(), nullptr), CL_SUCCESS);
  const auto shared = created<Context>(clCreateContext, nullptr, 2, parts.data(), nullptr, nullptr);
  for (cl_device_id part : parts) EXPECT_EQ(clReleaseDevice(part), CL_SUCCESS);

  EXPECT_EQ(info<cl_uint>(clGetDeviceInfo, parts[1], CL_DEVICE_MAX_COMPUTE_UNITS), units_ - 1);
  EXPECT_EQ(info<cl_device_id>(clGetDeviceInfo, parts[1], CL_DEVICE_PARENT_DEVICE), device());
  EXPECT_EQ(infoArray<cl_device_partition_property>(clGetDeviceInfo, parts[0], CL_DEVICE_PARTITION_TYPE), properties);
  EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueue, shared, device(), 0), CL_INVALID_DEVICE);
  EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueueWithProperties, shared, device(), nullptr), CL_INVALID_DEVICE);

  const auto memory = created<Memory>(clCreateBuffer, shared, 0, sizeof(int), nullptr);
  const auto writer = created<Queue>(clCreateCommandQueue, shared, parts[0], 0);
  const auto reader = created<Queue>(clCreateCommandQueue, shared, parts[1], 0);
  const int written = 42;
  int seen = 0;
  ASSERT_EQ(clEnqueueWriteBuffer(writer, memory, CL_TRUE, 0, sizeof(int), &written, 0, nullptr, nullptr), CL_SUCCESS);
  ASSERT_EQ(clEnqueueReadBuffer(reader, memory, CL_TRUE, 0, sizeof(int), &seen, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(seen, written);
}

class ContextTest : public ApiTest {
 protected:
  cl_device_id device_ = device();
  cl_context_properties platform_ = reinterpret_cast<cl_context_properties>(platform());
};

TEST_F(ContextTest, RefusesBadArguments) {
  const cl_icd_dispatch& own = dispatchOf(platform());
  const auto expectOfBoth = [&](cl_int code, const std::vector<cl_context_properties>& list, void* userData = nullptr) {
    EXPECT_EQ(creationStatus<Context>(own.clCreateContext, list.data(), 1, &device_, nullptr, userData), code);
    EXPECT_EQ(creationStatus<Context>(own.clCreateContextFromType, list.data(), CL_DEVICE_TYPE_ALL, nullptr, userData),
              code);
  };
  expectOfBoth(CL_SUCCESS, {CL_CONTEXT_PLATFORM, platform_, CL_CONTEXT_INTEROP_USER_SYNC, CL_TRUE, 0});
  expectOfBoth(CL_INVALID_PLATFORM, {CL_CONTEXT_PLATFORM, 0, 0});
  expectOfBoth(CL_INVALID_PROPERTY, {CL_CONTEXT_PLATFORM, platform_, CL_CONTEXT_PLATFORM, platform_, 0});
  expectOfBoth(CL_INVALID_PROPERTY, {CL_CONTEXT_INTEROP_USER_SYNC, 2, 0});
  expectOfBoth(CL_INVALID_PROPERTY, {0x7FFF, 0, 0});
  expectOfBoth(CL_INVALID_VALUE, {0}, this);

  const auto notDevice = wrong<cl_device_id>();
  EXPECT_EQ(creationStatus<Context>(own.clCreateContext, nullptr, 0, &device_, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(creationStatus<Context>(own.clCreateContext, nullptr, 1, nullptr, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(creationStatus<Context>(own.clCreateContext, nullptr, 1, &notDevice, nullptr, nullptr), CL_INVALID_DEVICE);
  EXPECT_EQ(creationStatus<Context>(own.clCreateContextFromType, nullptr, 0, nullptr, nullptr), CL_INVALID_DEVICE_TYPE);
  EXPECT_EQ(creationStatus<Context>(own.clCreateContextFromType, nullptr, CL_DEVICE_TYPE_CUSTOM, nullptr, nullptr),
            CL_DEVICE_NOT_FOUND);
  EXPECT_EQ(clRetainContext(wrong<cl_context>()), CL_INVALID_CONTEXT);
  EXPECT_EQ(clReleaseContext(wrong<cl_context>()), CL_INVALID_CONTEXT);
  EXPECT_EQ(clSetContextDestructorCallback(wrong<cl_context>(), [](cl_context, void*) {}, nullptr), CL_INVALID_CONTEXT);
  EXPECT_EQ(clSetContextDestructorCallback(context(), nullptr, nullptr), CL_INVALID_VALUE);
  expectQueryRules(clGetContextInfo, context(), CL_CONTEXT_DEVICES, wrong<cl_context>(), CL_INVALID_CONTEXT);
}

TEST_F(ContextTest, KeepsItsPropertiesAndIgnoresRepeatedDevices) {
  const std::vector<cl_context_properties> properties = {CL_CONTEXT_PLATFORM, platform_, 0};
  const std::array devices = {device_, device_};
  const auto made = created<Context>(clCreateContext, properties.data(), 2, devices.data(), nullptr, nullptr);
  EXPECT_EQ(infoArray<cl_context_properties>(clGetContextInfo, made, CL_CONTEXT_PROPERTIES), properties);
  EXPECT_THAT(infoArray<cl_device_id>(clGetContextInfo, made, CL_CONTEXT_DEVICES), ElementsAre(device_));
}

TEST_F(ContextTest, LivesWhileAQueueHoldsIt) {
  std::string calls;
  cl_context made = clCreateContext(nullptr, 1, &device_, nullptr, nullptr, nullptr);
  clSetContextDestructorCallback(
      made, [](cl_context, void* log) { *static_cast<std::string*>(log) += "first "; }, &calls);
  clSetContextDestructorCallback(
      made, [](cl_context, void* log) { *static_cast<std::string*>(log) += "second "; }, &calls);
  auto holder = created<Queue>(clCreateCommandQueue, made, device_, 0);
  EXPECT_EQ(clReleaseContext(made), CL_SUCCESS);
  EXPECT_EQ(clReleaseContext(made), CL_INVALID_CONTEXT);
  EXPECT_EQ(clRetainContext(made), CL_SUCCESS);
  EXPECT_EQ(info<cl_uint>(clGetContextInfo, made, CL_CONTEXT_REFERENCE_COUNT), 1);
  EXPECT_EQ(clReleaseContext(made), CL_SUCCESS);
  EXPECT_EQ(calls, "");
  holder = Queue();
  EXPECT_EQ(calls, "second first ");
}

TEST_F(ContextTest, HearsWhyACallWasRefused) {
  std::vector<std::string> heard;
  const auto listen = [](const char* text, const void*, size_t, void* log) {
    static_cast<std::vector<std::string>*>(log)->emplace_back(text);
  };
  const auto made = created<Context>(clCreateContext, nullptr, 1, &device_, +listen, &heard);
  const auto memory = created<Memory>(clCreateBuffer, made, 0, 256, nullptr);
  const cl_buffer_region region = {128, 200};
  clCreateSubBuffer(memory, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr);
  EXPECT_THAT(heard, ElementsAre("clCreateSubBuffer failed with CL_INVALID_VALUE: "
                                 "200 bytes at offset 128 do not lie inside a buffer of 256"));
}

}  // namespace
}  // namespace lockstep::test
