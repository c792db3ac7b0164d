#include <gmock/gmock.h>
#include <pthread.h>

#include <array>
#include <cfenv>
#include <numeric>
#include <thread>

#include "support/cl_test.hpp"

namespace lockstep::test {
namespace {

using testing::Each;
using testing::ElementsAre;

constexpr const char* kCountSource = "kernel void count(global int* hits) { ++hits[get_global_linear_id()]; }";

class LaunchTest : public ClTest {
 protected:
  Kernel counter(const std::string& options = "") const {
    return buildKernel(kCountSource, "-cl-std=CL3.0 " + options);
  }
};

TEST_F(LaunchTest, RunsEachWorkItemOnce) {
  const std::vector<Range> ranges{{.global = {1}},
                                  {.global = {100003}},
                                  {.global = {70001}, .local = {41}, .offset = {5}},
                                  {.global = {3}, .local = {64}},
                                  {.global = {640, 96}, .local = {16, 16}},
                                  {.global = {1, 5000}},
                                  {.global = {33, 17, 29}, .local = {4, 3, 5}, .offset = {1, size_t{1} << 40, 3}}};
  for (const char* options : {"", "-cl-opt-disable", "-lockstep-codegen=tier=tuned,candidate=1"}) {
    const Kernel kernel = counter(options);
    for (const Range& range : ranges) {
      const auto hits = zeros<int>(std::reduce(range.global.begin(), range.global.end(), size_t{1}, std::multiplies()));
      // The first launch of a size is cut up differently from those whose time can be foreseen.
      for (int i = 0; i < 3; ++i) run(kernel, range, hits);
      EXPECT_THAT(read(hits), Each(3)) << options << ' ' << range.global[0];
    }
  }
}

TEST_F(LaunchTest, RunsMoreWorkItemsThanFitInABox) {
  const Kernel kernel = buildKernel(R"(
    kernel void last(global ulong* out) {
      if (get_group_id(0) == get_num_groups(0) - 1 && get_local_id(0) == 0) *out = get_global_id(0);
    })");
  const auto out = zeros<cl_ulong>(1);
  constexpr size_t kItems = (size_t{1} << 31) + 4096;
  run(kernel, {.global = {kItems}, .local = {1024}}, out);
  EXPECT_THAT(read(out), ElementsAre(kItems - 1024));
}

TEST_F(LaunchTest, EmptyRangeRunsNothingAndStillHasAnEvent) {
  const Kernel kernel = counter();
  const auto hits = zeros<int>(4);
  setArguments(kernel, hits);
  Event event;
  EXPECT_EQ(enqueue(kernel, {.global = {4, 0}}, event.out()), CL_SUCCESS);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_TYPE), CL_COMMAND_NDRANGE_KERNEL);
  EXPECT_EQ(clEnqueueNDRangeKernel(queue(), kernel, 1, nullptr, nullptr, nullptr, 0, nullptr, nullptr), CL_SUCCESS);
  EXPECT_EQ(clEnqueueTask(queue(), kernel, 0, nullptr, event.out()), CL_SUCCESS);
  EXPECT_EQ(info<cl_command_type>(clGetEventInfo, event.get(), CL_EVENT_COMMAND_TYPE), CL_COMMAND_TASK);
  EXPECT_THAT(read(hits), ElementsAre(1, 0, 0, 0));
}

TEST_F(LaunchTest, RefusesBadObjects) {
  const Kernel kernel = counter();
  const auto task = [](cl_command_queue queue, cl_kernel kernel) {
    return clEnqueueTask(queue, kernel, 0, nullptr, nullptr);
  };
  EXPECT_EQ(task(nullptr, kernel), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(task(queue(), nullptr), CL_INVALID_KERNEL);
  EXPECT_EQ(task(Session().queue(), kernel), CL_INVALID_CONTEXT);
  EXPECT_EQ(task(queue(), kernel), CL_INVALID_KERNEL_ARGS);
  EXPECT_EQ(clEnqueueTask(queue(), kernel, 1, nullptr, nullptr), CL_INVALID_EVENT_WAIT_LIST);
}

TEST_F(LaunchTest, RefusesBadRanges) {
  const Kernel kernel = buildKernel("kernel void nothing() {}");
  const auto most = info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_MAX_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(enqueue(kernel, {.global = {1, 1, 1, 1}}), CL_INVALID_WORK_DIMENSION);
  EXPECT_EQ(enqueue(kernel, {.global = {2}, .offset = {SIZE_MAX}}), CL_INVALID_GLOBAL_OFFSET);
  EXPECT_EQ(enqueue(kernel, {.global = {SIZE_MAX, 2}}), CL_INVALID_GLOBAL_WORK_SIZE);
  EXPECT_EQ(enqueue(kernel, {.global = {10}, .local = {0}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {.global = {10}, .local = {4}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {.global = {most, 2}, .local = {most, 2}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {.global = {2 * most}, .local = {2 * most}}), CL_INVALID_WORK_ITEM_SIZE);
}

TEST_F(LaunchTest, HoldsAKernelToItsRequiredGroupSize) {
  const Kernel kernel = buildKernel(
      "__attribute__((reqd_work_group_size(3, 2, 1))) kernel void f(global int* out) { *out = get_num_groups(0); }");
  const auto out = zeros<int>(1);
  run(kernel, {.global = {12, 2}}, out);
  EXPECT_THAT(read(out), ElementsAre(4));
  EXPECT_EQ(enqueue(kernel, {.global = {12, 2}, .local = {6, 1}}), CL_INVALID_WORK_GROUP_SIZE);
  EXPECT_EQ(enqueue(kernel, {.global = {12}, .local = {3}}), CL_INVALID_WORK_GROUP_SIZE);
}

TEST_F(LaunchTest, LocalArgumentsAreAlignedApartAndBounded) {
  const Kernel kernel = buildKernel(R"(
    kernel void f(global long* out, local char* a, local long16* b) {
      a[2] = 1;
      *b = 2;
      out[0] = a[2] + b->sf;
      out[1] = (size_t)b % sizeof *b;
    })");
  const auto out = zeros<cl_long>(2);
  run(kernel, {.global = {1}}, out, LocalBytes{3}, LocalBytes{128});
  EXPECT_THAT(read(out), ElementsAre(3, 0));
  for (const size_t bytes : {info<size_t>(clGetDeviceInfo, device(), CL_DEVICE_LOCAL_MEM_SIZE), SIZE_MAX - 8}) {
    setArgument(kernel, 1, LocalBytes{bytes});
    EXPECT_EQ(enqueue(kernel, {.global = {1}}), CL_OUT_OF_RESOURCES);
  }
}

TEST_F(LaunchTest, TakesASnapshotOfManyArguments) {
  constexpr int kPairs = 40;
  std::string parameters = "global int* out";
  std::string sum = "0";
  for (int i = 0; i < kPairs; ++i) {
    parameters += ", global int* p" + std::to_string(i) + ", int v" + std::to_string(i);
    sum += " + *p" + std::to_string(i) + " * v" + std::to_string(i);
  }
  Kernel kernel = buildKernel("kernel void f(" + parameters + ") { *out = " + sum + "; }");
  const auto out = zeros<int>(1);
  std::vector<Buffer<int>> inputs;
  setArgument(kernel, 0, out);
  for (int i = 0; i < kPairs; ++i) {
    setArgument(kernel, 1 + 2 * i, inputs.emplace_back(buffer<int>({i})));
    setArgument(kernel, 2 + 2 * i, 2);
  }
  const Event gate(clCreateUserEvent(context(), nullptr));
  cl_event waitFor = gate;
  ASSERT_EQ(clEnqueueTask(queue(), kernel, 1, &waitFor, nullptr), CL_SUCCESS);
  setArgument(kernel, 4, 1000);
  kernel = {};
  inputs.clear();
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_THAT(read(out), ElementsAre(kPairs * (kPairs - 1)));
}

TEST_F(LaunchTest, TunedVariantsDoNotOutliveTheirAssumptions) {
  const Kernel kernel = buildKernel(R"(
    kernel void f(global int* a, global int* b, int rounds) {
      const size_t i = get_global_id(0);
      for (int r = 0; r < rounds; ++r) a[i] += 1, b[i] += 10;
    })",
                                    "-lockstep-codegen=tier=tuned");
  const auto a = zeros<int>(64);
  const auto b = zeros<int>(64);
  run(kernel, {.global = {64}}, a, b, 2);
  run(kernel, {.global = {64}}, a, b, 3);
  run(kernel, {.global = {64}}, a, a, 3);
  EXPECT_THAT(read(a), Each(38));
  EXPECT_THAT(read(b), Each(50));
}

TEST_F(LaunchTest, ThreadsShareOneKernelWhileItIsTuned) {
  constexpr int kLaunches = 3000;
  const Kernel kernel = buildKernel("kernel void f(global int* total) { atomic_inc(total); }");
  const auto total = zeros<int>(1);
  setArguments(kernel, total);
  std::vector<std::jthread> threads;
  for (const size_t items : {16, 48}) {
    threads.emplace_back([&, items] {
      const Queue own(clCreateCommandQueue(context(), device(), 0, nullptr));
      for (int i = 0; i < kLaunches; ++i)
        clEnqueueNDRangeKernel(own, kernel, 1, nullptr, &items, nullptr, 0, nullptr, nullptr);
      clFinish(own);
    });
  }
  threads.clear();
  EXPECT_THAT(read(total), ElementsAre(64 * kLaunches));
}

TEST_F(LaunchTest, KernelsHaveTheirOwnFloatingPointMode) {
  const Kernel kernel = buildKernel("kernel void f(global float* x) { x[2] = x[0] + x[1]; x[3] = x[0] / x[4]; }");
  const auto x = buffer<float>({1, 1e-10F, 0, 0, 0});
  run(kernel, {.global = {1}}, x);
  std::fesetround(FE_UPWARD);
  feenableexcept(FE_DIVBYZERO);
  for (int i = 0; i < 200; ++i) run(kernel, {.global = {1}});
  const volatile float tiny = 1e-10F;
  const volatile float callersSum = 1 + tiny;
  std::fesetenv(FE_DFL_ENV);
  EXPECT_GT(callersSum, 1);
  EXPECT_EQ(read(x)[2], 1);
}

TEST_F(LaunchTest, LargePrivateArraysNeedNoStackFromTheCaller) {
  if (testsGpu()) GTEST_SKIP() << "a GPU has less private memory, and no use for the caller's stack";
  const Kernel kernel = buildKernel(R"(
    kernel void f(global int* out) {
      volatile int big[1 << 18];
      for (int i = 0; i < 1 << 18; i += 512) big[i] = i;
      *out = big[1024];
    })");
  const auto out = zeros<int>(1);
  setArguments(kernel, out);
  std::function<void()> body = [&] { run(kernel, {.global = {1}}); };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, 128 << 10);
  pthread_t thread{};
  const auto start = [](void* function) -> void* {
    return (*static_cast<std::function<void()>*>(function))(), nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, start, &body), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
  EXPECT_THAT(read(out), ElementsAre(1024));
}

TEST_F(LaunchTest, OutputIsThereWhenTheCommandCompletes) {
  const Kernel kernel = buildKernel(R"(kernel void f(int x) { printf("%s %d\n", "got", x); })");
  testing::internal::CaptureStdout();
  run(kernel, {.global = {2}}, 5);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "got 5\ngot 5\n");
}

}  // namespace
}  // namespace lockstep::test
