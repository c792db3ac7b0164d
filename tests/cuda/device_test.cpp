#include <CL/cl_ext.h>

#include "api/api_test.hpp"
#include "cuda/mock/mock_cuda.hpp"
#include "support/all_devices.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::Field;

constexpr const char* kBump = "kernel void bump(global int* v) { v[get_global_id(0)] += 1; }";

[[maybe_unused]] const int kDevicesChosen =
    setenv("LOCKSTEP_TEST_DEVICES", "gpu,cpu", 1) + setenv("MOCK_CUDA_GPUS", "2", 1);

class MockGpu : public ClTest {
 protected:
  void SetUp() override { mock::takeLaunches(); }
  void TearDown() override {
    mock::holdStreams(false);
    mock::recover();
  }
};

TEST_F(MockGpu, LackOfMemoryShowsAtCreationAndHarmsNothing) {
  const size_t half = mock::kGpuBytes / 2;
  auto first = created<Memory>(clCreateBuffer, context(), 0, half, nullptr);
  EXPECT_EQ(creationStatus<Memory>(clCreateBuffer, context(), 0, half, nullptr), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  EXPECT_THAT(read(buffer<int>({1, 2})), ElementsAre(1, 2));
  first = {};
  EXPECT_EQ(creationStatus<Memory>(clCreateBuffer, context(), 0, half, nullptr), CL_SUCCESS);
}

TEST_F(MockGpu, HasTheDriversUuid) {
  using Uuid = std::array<cl_uchar, CL_UUID_SIZE_KHR>;
  std::array<cl_device_id, 2> gpus{};
  ASSERT_EQ(clGetDeviceIDs(platform(), CL_DEVICE_TYPE_GPU, gpus.size(), gpus.data(), nullptr), CL_SUCCESS);
  EXPECT_THAT(info<Uuid>(clGetDeviceInfo, gpus[0], CL_DEVICE_UUID_KHR), testing::Each(mock::kFirstUuidByte));
  EXPECT_THAT(info<Uuid>(clGetDeviceInfo, gpus[1], CL_DEVICE_UUID_KHR), testing::Each(mock::kFirstUuidByte + 1));
}

TEST_F(MockGpu, LargeTransfersArriveWhole) {
  const Bytes bytes = patternedBytes((9U << 20) + 13);
  EXPECT_TRUE(read(buffer(bytes)) == bytes);
}

TEST_F(MockGpu, LaunchesDoNotWaitForEachOther) {
  const Kernel kernel = buildKernel(kBump);
  const auto values = zeros<int>(64);
  setArguments(kernel, values);
  mock::holdStreams(true);
  std::array<Event, 3> events;
  for (Event& event : events) ASSERT_EQ(enqueue(kernel, {{64}}, event.out()), CL_SUCCESS);
  EXPECT_EQ(mock::takeLaunches().size(), events.size());
  EXPECT_GT(statusOf(events[0]), CL_COMPLETE);
  mock::holdStreams(false);
  EXPECT_TRUE(eventually([&] { return statusOf(events[2]) == CL_COMPLETE; }));
}

TEST_F(MockGpu, ARangeBeyondTheDriversLimitsIsSeveralGrids) {
  run(buildKernel("kernel void k(local int* v) { v[0] = 1; barrier(CLK_LOCAL_MEM_FENCE); }"), {{1, 70000}, {1, 1}},
      LocalBytes{200 << 10});
  const std::vector<mock::Launch> launches = mock::takeLaunches();
  EXPECT_THAT(launches, ElementsAre(Field(&mock::Launch::grid, ElementsAre(1, 65535, 1)),
                                    Field(&mock::Launch::grid, ElementsAre(1, 4465, 1))));
  EXPECT_GE(launches.at(0).sharedBytes, 200 << 10);
}

TEST_F(MockGpu, MachineCodeComesFromTheCacheTheSecondTime) {
  const auto runOnce = [&] {
    run(buildKernel(kBump, "-lockstep-codegen=tier=quick -DCACHED"), {{64}}, zeros<int>(64));
  };
  runOnce();
  const int assemblies = mock::assemblyCount();
  runOnce();
  EXPECT_EQ(mock::assemblyCount(), assemblies);
}

TEST_F(MockGpu, AFaultFailsItsEventAndLaterCommandsButNotTheCpu) {
  const AllDevices all;
  const Kernel kernel = all.buildKernel(kBump);
  int value = 5;
  const auto onGpu = created<Memory>(clCreateBuffer, all.context.get(), 0, sizeof value, nullptr);
  setArguments(kernel, onGpu);
  mock::faultAtNextLaunch();
  Event faulty;
  AllDevices::launchAfter(faulty, all.queues.front(), kernel, 1);
  EXPECT_NE(waitFor(faulty), CL_SUCCESS);
  EXPECT_EQ(statusOf(faulty), CL_OUT_OF_RESOURCES);
  EXPECT_EQ(clEnqueueReadBuffer(all.queues.front(), onGpu, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr),
            CL_OUT_OF_RESOURCES);

  const auto onCpu = created<Memory>(clCreateBuffer, all.context.get(), CL_MEM_USE_HOST_PTR, sizeof value, &value);
  setArguments(kernel, onCpu);
  Event sound;
  AllDevices::launchAfter(sound, all.queues.back(), kernel, 1);
  EXPECT_EQ(waitFor(sound), CL_SUCCESS);
  EXPECT_EQ(value, 6);
}

TEST_F(MockGpu, EachQueueRunsOnItsOwnGpuAndMemoryFollows) {
  const AllDevices all;
  ASSERT_EQ(all.queues.size(), 3);
  const Kernel kernel = all.buildKernel(kBump);
  int value = 5;
  const auto memory = created<Memory>(clCreateBuffer, all.context.get(), CL_MEM_COPY_HOST_PTR, sizeof value, &value);
  setArguments(kernel, memory);
  Event last;
  for (const size_t device : {1, 2, 0, 2, 1}) AllDevices::launchAfter(last, all.queues[device], kernel, 1);
  ASSERT_EQ(waitFor(last), CL_SUCCESS);
  EXPECT_THAT(mock::takeLaunches(),
              ElementsAre(Field(&mock::Launch::gpu, 1), Field(&mock::Launch::gpu, 0), Field(&mock::Launch::gpu, 1)));
  ASSERT_EQ(clEnqueueReadBuffer(all.queues[0], memory, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_EQ(value, 7);  // only the CPU runs kernels here
}

TEST_F(MockGpu, SharedMemoryIsMovedByMappingIt) {
  auto* shared = static_cast<int*>(clSVMAlloc(context(), 0, 2 * sizeof(int), 0));
  const int seven = 7;
  ASSERT_EQ(clEnqueueSVMMemFill(queue(), shared, &seven, sizeof seven, 2 * sizeof(int), 0, nullptr, nullptr),
            CL_SUCCESS);
  ASSERT_EQ(clEnqueueSVMMap(queue(), CL_TRUE, CL_MAP_WRITE, shared + 1, sizeof(int), 0, nullptr, nullptr), CL_SUCCESS);
  ++shared[1];
  ASSERT_EQ(clEnqueueSVMUnmap(queue(), shared + 1, 0, nullptr, nullptr), CL_SUCCESS);
  std::array<int, 2> copy{};
  ASSERT_EQ(clEnqueueSVMMemcpy(queue(), CL_TRUE, copy.data(), shared, sizeof copy, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_THAT(copy, ElementsAre(7, 8));
  clSVMFree(context(), shared);
}

}  // namespace
}  // namespace lockstep::test
