#include <chrono>
#include <thread>

#include "dsp_test.hpp"

namespace lockstep::test {
namespace {

using DspUserEvent = DspTest;

TEST_F(DspUserEvent, CommandsSeeWhatItsCallbackWrites) {
  struct Producer {
    cl_command_queue queue;
    cl_mem target;
    cl_int value = 0;

    void enqueueWrite(size_t index, cl_event after) const {
      clEnqueueWriteBuffer(queue, target, CL_FALSE, index * sizeof value, sizeof value, &value, 1, &after, nullptr);
    }
  };
  const auto produce = [](cl_event event, cl_int, void* self) {
    auto* producer = static_cast<Producer*>(self);
    producer->enqueueWrite(1, event);
    // Time for a write that has been released too early to run.
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    producer->value = 7;
  };
  const auto written = buffer<cl_int>({-1, -1});
  Producer producer{queue(), written};
  const Event gate(clCreateUserEvent(context(), nullptr));
  ASSERT_EQ(clSetEventCallback(gate, CL_COMPLETE, produce, &producer), CL_SUCCESS);
  producer.enqueueWrite(0, gate);
  ASSERT_EQ(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
  EXPECT_THAT(read(written), testing::ElementsAre(7, 7));
}

TEST_F(DspUserEvent, ItsFailureReachesCommandsThatWaitForItsCallback) {
  const Event gate(clCreateUserEvent(context(), nullptr));
  ASSERT_EQ(clSetEventCallback(gate, CL_COMPLETE, [](cl_event, cl_int, void*) {}, nullptr), CL_SUCCESS);
  const Event launch = start(queue(), kernel("", ""), groups(1), gate);
  ASSERT_EQ(clSetUserEventStatus(gate, -1), CL_SUCCESS);
  EXPECT_EQ(statusOf(launch), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

}  // namespace
}  // namespace lockstep::test
