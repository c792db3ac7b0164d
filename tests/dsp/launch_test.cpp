// How work-groups get to cores, and how kernels end.
#include <array>

#include "dsp/dsp_test.hpp"

namespace lockstep::test {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using SubDevice = Owned<cl_device_id, clReleaseDevice>;

/// The part that follows the first `skipped` cores.
SubDevice partOf(cl_device_id parent, int skipped, int cores) {
  const std::array<cl_device_partition_property, 5> counts{CL_DEVICE_PARTITION_BY_COUNTS, skipped, cores};
  std::array<cl_device_id, 2> parts{};
  check(clCreateSubDevices(parent, counts.data(), 2, parts.data(), nullptr), "clCreateSubDevices");
  clReleaseDevice(parts[0]);
  return SubDevice(parts[1]);
}

using Cores = DspTest;

TEST_F(Cores, TakeTheFirstGroupsInOrder) {
  const auto cores = zeros<int>(kCores);
  run(kernel("global int* cores", "cores[get_global_id(0)] = __core_num();"), groups(kCores), cores);
  EXPECT_THAT(read(cores), ElementsAre(0, 1, 2, 3, 4, 5, 6, 7));
}

TEST_F(Cores, AllRunAtOnce) {
  const auto arrived = zeros<int>(1);
  const Kernel meeting = kernel("volatile global int* arrived, int count",
                                "atomic_inc(arrived); while (*arrived < count) __cycle_delay(2000000);");
  run(meeting, groups(kCores), arrived, 8);
  EXPECT_THAT(read(arrived), ElementsAre(8));

  const Queue unordered = createQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  setArguments(meeting, arrived, 16);
  for (size_t task = 0; task < kCores; ++task) start(unordered, meeting, groups(1));
  clFinish(unordered);
  EXPECT_THAT(read(arrived), ElementsAre(16));
}

TEST_F(Cores, EachRunsOneGroupAtATime) {
  const auto counts = zeros<int>(kCores + 1);
  const Kernel occupying = kernel("global int* counts", R"(
      if (atomic_inc(counts + __core_num()) != 0) abort();
      __cycle_delay(20000);
      atomic_dec(counts + __core_num());
      atomic_inc(counts + 8);)");
  setArguments(occupying, counts);
  const Queue unordered = createQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (int i = 0; i < 20; ++i) start(unordered, occupying, groups(50));
  clFinish(unordered);
  EXPECT_EQ(read(counts).back(), 1000);
}

TEST_F(Cores, ASubDeviceHasItsOwn) {
  const SubDevice outer = partOf(device(), 3, 4);
  const SubDevice inner = partOf(outer, 1, 2);
  cl_device_id handle = inner;
  const Context own(clCreateContext(nullptr, 1, &handle, nullptr, nullptr, nullptr));
  const Queue ownQueue(clCreateCommandQueue(own, inner, 0, nullptr));
  const char* source = R"(kernel void test() { if (get_global_id(0) == 1) printf("second"); })";
  const Program program(clCreateProgramWithSource(own, 1, &source, nullptr, nullptr));
  ASSERT_EQ(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(outcomeOn(ownQueue, createKernel(program, "test"), groups(2)).output, "[core 5] second");
}

TEST_F(Cores, RunHugeGroupsAndSeveralDimensions) {
  const Kernel marking = kernel("global char* marks", R"(
      marks[get_global_id(0) + get_global_size(0) * get_global_id(1)] += 1 + (get_local_id(0) >= get_local_size(0));)");
  for (const Range& range : {Range{{1 << 22}, {1 << 20}}, Range{{35, 12}, {5, 3}}, Range{{5001, 1}, {5001, 1}}}) {
    const auto marks = zeros<char>(range.global[0] * (range.global.size() > 1 ? range.global[1] : 1));
    run(marking, range, marks);
    EXPECT_TRUE(read(marks) == std::vector<char>(marks.count, 1));
  }
  setArguments(marking, cl_mem{});
  EXPECT_EQ(enqueue(marking, {{1 << 30, 1 << 30, 2}, {1 << 30, 1 << 30, 2}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_F(Cores, ADelayAdvancesTheClock) {
  EXPECT_THAT(notesOf("ulong start = __clock64(); __cycle_delay(3000000); note(__clock64() - start >= 3000000);"
                      "note(__dsp_frequency());"),
              ElementsAre(1, 1000));
}

class Ending : public DspTest {
 protected:
  void setTimeout(cl_kernel kernel, cl_uint milliseconds) {
    EXPECT_EQ(extension<decltype(__ti_set_kernel_timeout_ms)>("__ti_set_kernel_timeout_ms")(kernel, milliseconds),
              CL_SUCCESS);
  }

  Queue timed_ = createQueue(CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI);
};

TEST_F(Ending, AbortStopsAtItsWorkItem) {
  const auto marks = zeros<int>(4);
  const Kernel aborting = kernel("global int* marks", R"(
      if (get_global_id(0) == 2) { printf("at %d\n", 2); abort(); }
      marks[get_global_id(0)] = 1;)");
  EXPECT_THAT(outcomeOf(aborting, {{4}, {4}}, marks),
              FieldsAre(CL_ERROR_KERNEL_ABORT_TI, "[core 0] at 2\n[core 0] Abort. ", ""));
  EXPECT_THAT(read(marks), ElementsAre(1, 1, 0, 0));
}

TEST_F(Ending, ExitAlsoEndsCoresThatWaitForIt) {
  const Kernel exiting = kernel("volatile global int* flag", "if (get_global_id(0) == 1) exit(-42); while (!*flag) {}");
  EXPECT_THAT(outcomeOf(exiting, groups(2), zeros<int>(1)),
              FieldsAre(CL_ERROR_KERNEL_EXIT_TI, "[core 1] Exit (-42). ", ""));
}

TEST_F(Ending, DependentsFailButTheQueueGoesOn) {
  const auto count = zeros<int>(1);
  const Kernel counting = kernel("global int* count", "++*count;");
  const Kernel endless = kernel("", "__ocl_EdmaMgr_alloc_intrakernel(1); __cycle_delay(-1);");
  setArguments(counting, count);
  setTimeout(endless, 50);
  const Event failed = start(timed_, endless, groups(1));
  const Event dependent = start(timed_, counting, groups(1), failed);
  const Event later = start(timed_, counting, groups(1));
  EXPECT_EQ(statusOf(failed), CL_ERROR_KERNEL_TIMEOUT_TI);
  EXPECT_EQ(statusOf(dependent), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  EXPECT_EQ(statusOf(later), CL_COMPLETE);
  EXPECT_THAT(read(count), ElementsAre(1));
  EXPECT_EQ(freeChannels(), kFreeChannels);
}

TEST_F(Ending, ALoopThatCallsNothingTimesOut) {
  for (const char* loop :
       {"for (;;) {}", "while (*word != 1) *word += 2;", "while (*word == 0) barrier(CLK_GLOBAL_MEM_FENCE);"}) {
    const auto word = zeros<cl_uint>(1);
    const Kernel endless = kernel("global uint* word", loop);
    setArguments(endless, word);
    setTimeout(endless, 10);
    EXPECT_THAT(outcomeOn(timed_, endless, {{64}, {32}}), FieldsAre(CL_ERROR_KERNEL_TIMEOUT_TI, "", "")) << loop;
  }
}

TEST_F(Ending, ATimeoutNeedsItsQueueProperty) {
  const Kernel slow = kernel("", "__cycle_delay(20000000);");
  setTimeout(slow, 1);
  EXPECT_EQ(outcomeOf(slow, groups(1)).status, CL_COMPLETE);
  setTimeout(slow, 600'000);
  EXPECT_EQ(outcomeOn(timed_, slow, groups(1)).status, CL_COMPLETE);
}

}  // namespace
}  // namespace lockstep::test
