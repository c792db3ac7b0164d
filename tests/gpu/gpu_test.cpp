#include "api/api_test.hpp"
#include "support/all_devices.hpp"

namespace lockstep::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr const char* kStep = "kernel void step3(global uint* v) { size_t i = get_global_id(0); v[i] = v[i] * 3 + 1; }";

[[maybe_unused]] const int kDevicesChosen = setenv("LOCKSTEP_TEST_DEVICES", "gpu,cpu", 1);

using Gpu = ClTest;

/// Runs the kernel on the GPU and the CPU in turn. Returns what that makes of a 0.
cl_uint pingPong(const AllDevices& all, cl_kernel kernel, size_t items) {
  cl_uint expected = 0;
  Event last;
  for (int turn = 0; turn < 9; ++turn, expected = expected * 3 + 1) {
    AllDevices::launchAfter(last, turn % 2 == 0 ? all.queues.front() : all.queues.back(), kernel, items);
  }
  check(waitFor(last), "clWaitForEvents");
  return expected;
}

TEST_F(Gpu, ABufferGoesBackAndForthBetweenCpuAndGpu) {
  const AllDevices all;
  std::vector<cl_uint> values(1U << 20);
  const size_t bytes = values.size() * sizeof(cl_uint);
  const auto memory = created<Memory>(clCreateBuffer, all.context.get(), CL_MEM_COPY_HOST_PTR, bytes, values.data());
  const Kernel kernel = all.buildKernel(kStep);
  setArguments(kernel, memory);
  const cl_uint expected = pingPong(all, kernel, values.size());
  ASSERT_EQ(clEnqueueReadBuffer(all.queues.back(), memory, CL_TRUE, 0, bytes, values.data(), 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_THAT(values, Each(expected));
}

TEST_F(Gpu, SoDoesSharedMemory) {
  const AllDevices all;
  auto* shared = static_cast<cl_uint*>(clSVMAlloc(all.context, 0, sizeof(cl_uint), 0));
  cl_command_queue onCpu = all.queues.back();
  const cl_uint zero = 0;
  ASSERT_EQ(clEnqueueSVMMemcpy(onCpu, CL_TRUE, shared, &zero, sizeof zero, 0, nullptr, nullptr), CL_SUCCESS);
  const Kernel kernel = all.buildKernel(kStep);
  ASSERT_EQ(clSetKernelArgSVMPointer(kernel, 0, shared), CL_SUCCESS);
  const cl_uint expected = pingPong(all, kernel, 1);
  ASSERT_EQ(clEnqueueSVMMap(onCpu, CL_TRUE, CL_MAP_READ, shared, sizeof zero, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(*shared, expected);
  clSVMFree(all.context, shared);
}

TEST_F(Gpu, AGroupMayUseAllLocalMemory) {
  const auto bytes = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE);
  EXPECT_GT(bytes, 48U << 10);
  const Kernel kernel = buildKernel(R"(
    kernel void k(global int* out, local int* all, int last) {
      if (get_local_id(0) == 0) all[last] = 42;
      barrier(CLK_LOCAL_MEM_FENCE);
      out[get_global_id(0)] = all[last];
    })");
  const auto out = zeros<int>(64);
  run(kernel, {{64}, {64}}, out, LocalBytes{bytes}, static_cast<int>(bytes / sizeof(int) - 1));
  EXPECT_THAT(read(out), Each(42));
}

TEST_F(Gpu, ARangeMayHaveMoreGroupsThanAGrid) {
  const Kernel kernel = buildKernel(
      "kernel void k(global uint* out) { out[get_global_id(1) + get_global_id(2)] += get_group_id(1) + "
      "get_group_id(2); }");
  const size_t count = 140'000;
  const auto out = zeros<cl_uint>(count);
  run(kernel, {{1, count, 1}, {1, 1, 1}}, out);
  run(kernel, {{1, 1, count}, {1, 1, 1}}, out);
  const std::vector<cl_uint> sums = read(out);
  for (size_t i = 0; i < count; ++i) ASSERT_EQ(sums[i], 2 * i);
}

TEST_F(Gpu, MostOfTheMemoryFitsOneBufferAndMoreIsRefused) {
  const size_t bytes = info<cl_ulong>(clGetDeviceInfo, device(), CL_DEVICE_MAX_MEM_ALLOC_SIZE) / 5 * 3;
  const auto first = created<Memory>(clCreateBuffer, context(), 0, bytes, nullptr);
  EXPECT_EQ(creationStatus<Memory>(clCreateBuffer, context(), 0, bytes, nullptr), CL_MEM_OBJECT_ALLOCATION_FAILURE);
  const auto values = buffer<cl_uint>({1, 2});
  run(buildKernel(kStep), {{2}}, values);
  EXPECT_THAT(read(values), ElementsAre(4, 7));
}

/// Exits with 0 if a kernel that follows a null pointer fails its event and the next command.
[[noreturn]] void faultAndExit() {
  const Session session;
  const Kernel kernel = session.buildKernel(kStep);
  const auto values = session.zeros<cl_uint>(1);
  setArguments(kernel, cl_mem{nullptr});
  Event event;
  check(session.enqueue(kernel, {{1}}, event.out()), "clEnqueueNDRangeKernel");
  waitFor(event);
  cl_uint value = 0;
  const cl_int next =
      clEnqueueReadBuffer(session.queue(), values, CL_TRUE, 0, sizeof value, &value, 0, nullptr, nullptr);
  std::exit(statusOf(event) == CL_OUT_OF_RESOURCES && next == CL_OUT_OF_RESOURCES ? 0 : 1);
}

TEST(GpuDeathTest, AFaultIsReportedAndTheApplicationGoesOn) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_EXIT(faultAndExit(), testing::ExitedWithCode(0), "a kernel has faulted");
}

}  // namespace
}  // namespace lockstep::test
