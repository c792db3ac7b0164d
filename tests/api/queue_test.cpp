#include <atomic>
#include <future>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

using QueueTest = ApiTest;

constexpr cl_command_queue_properties kOutOfOrder = CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

TEST_F(QueueTest, RefusesBadProperties) {
  const auto status = [&](const std::vector<cl_queue_properties>& list) {
    return creationStatus<Queue>(clCreateCommandQueueWithProperties, context(), device(), list.data());
  };
  EXPECT_EQ(status({0x7FFF, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_QUEUE_PROPERTIES, 0, CL_QUEUE_PROPERTIES, 0, 0}), CL_INVALID_VALUE);
  EXPECT_EQ(status({CL_QUEUE_SIZE, 1024, 0}), CL_INVALID_VALUE);
  const std::vector<std::pair<cl_command_queue_properties, cl_int>> cases = {
      {1 << 20, CL_INVALID_VALUE},
      {CL_QUEUE_ON_DEVICE, CL_INVALID_VALUE},
      {CL_QUEUE_ON_DEVICE_DEFAULT, CL_INVALID_VALUE},
      {CL_QUEUE_ON_DEVICE | kOutOfOrder, CL_INVALID_QUEUE_PROPERTIES}};
  for (const auto& [bits, code] : cases) {
    EXPECT_EQ(status({CL_QUEUE_PROPERTIES, bits, 0}), code);
    EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueue, context(), device(), bits), code);
    EXPECT_EQ(clSetCommandQueueProperty(queue(), bits, CL_TRUE, nullptr), code);
  }
}

TEST_F(QueueTest, RefusesBadHandles) {
  const auto bad = wrong<cl_command_queue>();
  EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueue, wrong<cl_context>(), device(), 0), CL_INVALID_CONTEXT);
  EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueue, context(), wrong<cl_device_id>(), 0), CL_INVALID_DEVICE);
  EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueueWithProperties, wrong<cl_context>(), device(), nullptr),
            CL_INVALID_CONTEXT);
  EXPECT_EQ(creationStatus<Queue>(clCreateCommandQueueWithProperties, context(), nullptr, nullptr), CL_INVALID_DEVICE);
  for (const auto call : {clRetainCommandQueue, clReleaseCommandQueue, clFlush, clFinish, clEnqueueBarrier}) {
    EXPECT_EQ(call(bad), CL_INVALID_COMMAND_QUEUE);
  }
  EXPECT_EQ(clSetCommandQueueProperty(bad, 0, CL_TRUE, nullptr), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clEnqueueMarker(bad, Event().out()), CL_INVALID_COMMAND_QUEUE);
  EXPECT_EQ(clEnqueueMarker(queue(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clGetCommandQueueInfo(queue(), CL_QUEUE_SIZE, 0, nullptr, nullptr), CL_INVALID_COMMAND_QUEUE);
  expectQueryRules(clGetCommandQueueInfo, queue(), CL_QUEUE_CONTEXT, bad, CL_INVALID_COMMAND_QUEUE);
}

TEST_F(QueueTest, ReportsAndChangesItsProperties) {
  const std::vector<cl_queue_properties> list = {CL_QUEUE_PROPERTIES, kOutOfOrder, 0};
  const auto made = created<Queue>(clCreateCommandQueueWithProperties, context(), device(), list.data());
  EXPECT_EQ(infoArray<cl_queue_properties>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES_ARRAY), list);
  cl_command_queue_properties before = 0;
  EXPECT_EQ(clSetCommandQueueProperty(made, CL_QUEUE_PROFILING_ENABLE, CL_TRUE, &before), CL_SUCCESS);
  EXPECT_EQ(clSetCommandQueueProperty(made, kOutOfOrder, CL_FALSE, nullptr), CL_SUCCESS);
  EXPECT_EQ(before, kOutOfOrder);
  EXPECT_EQ(info<cl_command_queue_properties>(clGetCommandQueueInfo, made, CL_QUEUE_PROPERTIES),
            CL_QUEUE_PROFILING_ENABLE);
}

TEST_F(QueueTest, InOrderCommandsWaitForEarlierOnes) {
  const Event gate = makeUserEvent();
  const Event first = enqueueMarker(queue(), gate);
  const Event second = enqueueMarker(queue());
  EXPECT_EQ(statusOf(second), CL_QUEUED);
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(waitFor(second), CL_SUCCESS);
  EXPECT_EQ(statusOf(first), CL_COMPLETE);
}

TEST_F(QueueTest, OutOfOrderCommandsPassAMarkerButNotABarrier) {
  const Queue unordered = makeQueue(kOutOfOrder);
  const Event gate = makeUserEvent();
  const auto nothing = [] {};
  const Event held = enqueueFunction(unordered, nothing, {gate});
  const Event marker = enqueueMarker(unordered);
  EXPECT_EQ(waitFor(enqueueFunction(unordered, nothing)), CL_SUCCESS);
  ASSERT_EQ(clEnqueueBarrier(unordered), CL_SUCCESS);
  const Event behindBarrier = enqueueMarker(unordered, enqueueMarker(queue()));
  EXPECT_EQ(statusOf(marker), CL_QUEUED);
  EXPECT_EQ(statusOf(behindBarrier), CL_QUEUED);
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(clFinish(unordered), CL_SUCCESS);
  for (const Event* event : {&held, &marker, &behindBarrier}) EXPECT_EQ(statusOf(*event), CL_COMPLETE);
}

TEST_F(QueueTest, WaitForEventsIsABarrierOnThoseEventsAlone) {
  const Queue unordered = makeQueue(kOutOfOrder);
  const Event unrelated = makeUserEvent();
  const Event gate = makeUserEvent();
  const Event held = enqueueMarker(unordered, unrelated);
  cl_event handle = gate;
  ASSERT_EQ(clEnqueueWaitForEvents(unordered, 1, &handle), CL_SUCCESS);
  const Event behind = enqueueMarker(unordered, enqueueMarker(queue()));
  EXPECT_EQ(statusOf(behind), CL_QUEUED);
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(waitFor(behind), CL_SUCCESS);
  EXPECT_EQ(statusOf(held), CL_QUEUED);
  clSetUserEventStatus(unrelated, CL_COMPLETE);
  EXPECT_EQ(clFinish(unordered), CL_SUCCESS);
}

TEST_F(QueueTest, ALongCommandHoldsUpNeitherItsCallerNorAnotherQueue) {
  std::promise<void> release;
  const auto block = [released = release.get_future()] { released.wait(); };
  const Event blocked = enqueueFunction(queue(), block);
  const Buffer<int> numbers = buffer<int>({7});
  int seen = 0;
  EXPECT_EQ(clEnqueueReadBuffer(makeQueue(0), numbers, CL_TRUE, 0, sizeof(int), &seen, 0, nullptr, nullptr),
            CL_SUCCESS);
  EXPECT_EQ(seen, 7);
  EXPECT_TRUE(eventually([&] { return statusOf(blocked) == CL_RUNNING; }));
  release.set_value();
  EXPECT_EQ(clFinish(queue()), CL_SUCCESS);
}

TEST_F(QueueTest, CommandsRunOnAfterTheirQueueIsReleased) {
  const Event gate = makeUserEvent();
  const Event marker = enqueueMarker(makeQueue(0), gate);
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_TRUE(eventually([&] { return statusOf(marker) == CL_COMPLETE; }));
}

TEST_F(QueueTest, FinishCoversTheCallersCommandsWhileOthersEnqueue) {
  for (const cl_command_queue_properties properties : {cl_command_queue_properties{0}, kOutOfOrder}) {
    const Queue shared = makeQueue(properties);
    std::vector<std::jthread> threads(3);
    for (std::jthread& thread : threads) {
      thread = std::jthread([&] {
        int done = 0;
        const auto count = [&] { ++done; };
        for (int i = 1; i <= 300; ++i) {
          enqueueFunction(shared, count);
          clFlush(shared);
          clFinish(shared);
          ASSERT_EQ(done, i);
        }
      });
    }
  }
}

TEST_F(QueueTest, NativeKernelsGetACopyOfTheirArgumentsWithBuffersAsPointers) {
  struct Arguments {
    int value;
    int* target;
  };
  const Buffer<int> out = zeros<int>(1);
  const Event gate = makeUserEvent();
  Arguments arguments = {5, nullptr};
  cl_mem memory = out;
  cl_event after = gate;
  const void* place = &arguments.target;
  const auto store = [](void* raw) { *static_cast<Arguments*>(raw)->target = static_cast<Arguments*>(raw)->value; };
  const auto enqueue = [&](void (*function)(void*), size_t size, cl_uint count, cl_mem* buffers) {
    return clEnqueueNativeKernel(queue(), function, &arguments, size, count, buffers, &place, 1, &after, nullptr);
  };
  auto notMemory = wrong<cl_mem>();
  EXPECT_EQ(enqueue(nullptr, sizeof(arguments), 1, &memory), CL_INVALID_VALUE);
  EXPECT_EQ(enqueue(store, 0, 1, &memory), CL_INVALID_VALUE);
  EXPECT_EQ(enqueue(store, sizeof(arguments) - 1, 1, &memory), CL_INVALID_VALUE);
  EXPECT_EQ(enqueue(store, sizeof(arguments), 0, &memory), CL_INVALID_VALUE);
  EXPECT_EQ(enqueue(store, sizeof(arguments), 1, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(enqueue(store, sizeof(arguments), 1, &notMemory), CL_INVALID_MEM_OBJECT);
  ASSERT_EQ(enqueue(store, sizeof(arguments), 1, &memory), CL_SUCCESS);
  arguments.value = 6;
  clSetUserEventStatus(gate, CL_COMPLETE);
  EXPECT_EQ(read(out)[0], 5);
}

}  // namespace
}  // namespace lockstep::test
