#include <atomic>
#include <deque>
#include <mutex>
#include <random>

#include "api/api_test.hpp"

namespace lockstep::test {
namespace {

using EventTest = ApiTest;

constexpr cl_int kFailedDependency = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

void ignore(cl_event /*event*/, cl_int /*status*/, void* /*userData*/) {}

TEST_F(EventTest, RefusesBadArguments) {
  const Event user = makeUserEvent();
  const auto bad = wrong<cl_event>();
  EXPECT_EQ(creationStatus<Event>(clCreateUserEvent, wrong<cl_context>()), CL_INVALID_CONTEXT);
  EXPECT_EQ(clRetainEvent(bad), CL_INVALID_EVENT);
  EXPECT_EQ(clReleaseEvent(bad), CL_INVALID_EVENT);
  EXPECT_EQ(clSetEventCallback(bad, CL_COMPLETE, ignore, nullptr), CL_INVALID_EVENT);
  EXPECT_EQ(clSetEventCallback(user, CL_COMPLETE, nullptr, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clSetEventCallback(user, CL_QUEUED, ignore, nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(clSetUserEventStatus(bad, CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(clSetUserEventStatus(enqueueMarker(queue()), CL_COMPLETE), CL_INVALID_EVENT);
  EXPECT_EQ(clSetUserEventStatus(user, CL_RUNNING), CL_INVALID_VALUE);
  EXPECT_EQ(clSetUserEventStatus(user, CL_COMPLETE), CL_SUCCESS);
  EXPECT_EQ(clSetUserEventStatus(user, CL_COMPLETE), CL_INVALID_OPERATION);
  expectQueryRules(clGetEventInfo, user.get(), CL_EVENT_CONTEXT, bad, CL_INVALID_EVENT);
}

TEST_F(EventTest, RefusesBadListsToWaitFor) {
  const Session other;
  const Event ours = enqueueMarker(queue());
  const Event theirs = enqueueMarker(other.queue());
  const std::vector<std::pair<std::vector<cl_event>, cl_int>> cases = {
      {{}, CL_INVALID_VALUE}, {{ours, wrong<cl_event>()}, CL_INVALID_EVENT}, {{ours, theirs}, CL_INVALID_CONTEXT}};
  for (const auto& [events, code] : cases) {
    EXPECT_EQ(clWaitForEvents(events.size(), events.data()), code);
    EXPECT_EQ(clEnqueueWaitForEvents(queue(), events.size(), events.data()), code);
    EXPECT_EQ(clEnqueueWaitForEvents(wrong<cl_command_queue>(), events.size(), events.data()),
              CL_INVALID_COMMAND_QUEUE);
  }
}

TEST_F(EventTest, ProfilesCompleteCommandsOfProfilingQueues) {
  const Queue profiling = makeQueue(CL_QUEUE_PROFILING_ENABLE);
  const Event gate = makeUserEvent();
  const auto nap = [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };
  const Event timed = enqueueFunction(profiling, nap, {gate});
  const Event untimed = enqueueMarker(queue());
  for (const Event* event : {&gate, &timed, &untimed}) {
    EXPECT_EQ(clGetEventProfilingInfo(*event, CL_PROFILING_COMMAND_END, 0, nullptr, nullptr),
              CL_PROFILING_INFO_NOT_AVAILABLE);
  }
  clSetUserEventStatus(gate, CL_COMPLETE);
  ASSERT_EQ(waitFor(timed), CL_SUCCESS);
  std::vector<cl_ulong> times;
  for (cl_profiling_info name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; ++name) {
    times.push_back(info<cl_ulong>(clGetEventProfilingInfo, timed, name));
  }
  EXPECT_TRUE(std::ranges::is_sorted(times));
  EXPECT_GE(times[3] - times[2], 2'000'000);
  expectQueryRules(clGetEventProfilingInfo, timed.get(), CL_PROFILING_COMMAND_END, wrong<cl_event>(), CL_INVALID_EVENT);
}

TEST_F(EventTest, AFailureReachesWaitListsButLeavesTheQueueUsable) {
  const Event gate = makeUserEvent();
  const auto unwanted = [] { ADD_FAILURE() << "a command ran after its wait list failed"; };
  const Event direct = enqueueFunction(queue(), unwanted, {gate});
  const Event indirect = enqueueFunction(queue(), unwanted, {direct});
  const Event unrelated = enqueueMarker(queue());
  clSetUserEventStatus(gate, -77);
  EXPECT_EQ(waitFor(indirect), kFailedDependency);
  EXPECT_EQ(statusOf(gate), -77);
  EXPECT_EQ(statusOf(direct), kFailedDependency);
  EXPECT_EQ(waitFor(unrelated), CL_SUCCESS);
}

TEST_F(EventTest, EachCallbackRunsOnceWithItsStatusOrTheError) {
  for (const cl_int outcome : {CL_COMPLETE, -77}) {
    const Event gate = makeUserEvent();
    const Event marker = enqueueMarker(queue(), gate);
    constexpr int kCallWeight = 1000;
    std::array<std::atomic<int>, CL_QUEUED> sums{};
    const auto record = [](cl_event, cl_int status, void* sum) {
      *static_cast<std::atomic<int>*>(sum) += kCallWeight + status;
    };
    for (cl_int trigger = 0; trigger < CL_QUEUED; ++trigger)
      clSetEventCallback(marker, trigger, record, &sums[trigger]);
    clSetUserEventStatus(gate, outcome);
    waitFor(marker);
    for (cl_int trigger = 0; trigger < CL_QUEUED; ++trigger) {
      clSetEventCallback(marker, trigger, record, &sums[trigger]);
      const int each = kCallWeight + (outcome == CL_COMPLETE ? trigger : kFailedDependency);
      EXPECT_TRUE(eventually([&] { return sums[trigger] == 2 * each; })) << trigger;
    }
  }
}

TEST_F(EventTest, ALongChainOfCallbacksNeedsNoDeepStack) {
  struct Chain {
    cl_command_queue queue;
    std::atomic<int> linksLeft;

    static void extend(cl_event /*event*/, cl_int /*status*/, void* self) {
      auto* chain = static_cast<Chain*>(self);
      if (--chain->linksLeft > 0) clSetEventCallback(enqueueMarker(chain->queue), CL_COMPLETE, extend, self);
    }
  } chain{queue(), 100'000};
  Chain::extend(nullptr, CL_COMPLETE, &chain);
  EXPECT_TRUE(eventually([&] { return chain.linksLeft == 0; }));
}

TEST_F(EventTest, CallbacksCompleteUserEventsThatCommandsWaitFor) {
  const Event start = makeUserEvent();
  Event last = enqueueMarker(queue(), start);
  for (int i = 0; i < 1000; ++i) {
    cl_event gate = clCreateUserEvent(context(), nullptr);
    const auto open = [](cl_event, cl_int, void* next) {
      clSetUserEventStatus(Event(static_cast<cl_event>(next)), CL_COMPLETE);
    };
    clSetEventCallback(last, CL_COMPLETE, open, gate);
    last = enqueueMarker(queue(), gate);
  }
  clSetUserEventStatus(start, CL_COMPLETE);
  EXPECT_EQ(waitFor(last), CL_SUCCESS);
}

/// A graph that several threads extend at once. Each command checks, as it runs, that its wait list is complete.
class RandomGraph : public ApiTest, public testing::WithParamInterface<unsigned> {
 protected:
  struct Node {
    Event event;
    std::vector<const Node*> waitList;
    bool isDoomed = false;
    bool isUserEvent = false;
    mutable int runs = 0;  ///< not atomic, so that the race detector checks the order too
    std::atomic<int> callbacks = 0;

    void operator()() const {
      for (const Node* earlier : waitList) {
        EXPECT_EQ(statusOf(earlier->event), CL_COMPLETE);
        EXPECT_EQ(earlier->runs, 1);
      }
      ++runs;
    }
  };

  Node& addNode(std::mt19937& random) {
    const std::lock_guard lock(mutex_);
    Node& node = nodes_.emplace_back();
    node.isUserEvent = random() % 8 == 0;
    node.isDoomed = node.isUserEvent && random() % 16 == 0;
    for (size_t count = random() % 3; count > 0 && !node.isUserEvent && !published_.empty(); --count) {
      node.waitList.push_back(published_[published_.size() - 1 - random() % std::min<size_t>(published_.size(), 12)]);
      node.isDoomed |= node.waitList.back()->isDoomed;
    }
    return node;
  }

  void grow(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Node*> unset;
    const auto setUserEvents = [&] {
      for (Node* node : std::exchange(unset, {})) {
        node->runs = node->isDoomed ? 0 : 1;
        clSetUserEventStatus(node->event, node->isDoomed ? -1 : CL_COMPLETE);
      }
    };
    for (int step = 0; step < 300; ++step) {
      cl_command_queue target = queues_[random() % queues_.size()];
      Node& node = addNode(random);
      std::vector<cl_event> after;
      after.reserve(node.waitList.size());
      for (const Node* earlier : node.waitList) after.emplace_back(earlier->event);
      node.event = node.isUserEvent ? makeUserEvent() : enqueueFunction(target, node, after);
      if (node.isUserEvent) unset.push_back(&node);
      clSetEventCallback(
          node.event, CL_COMPLETE, [](cl_event, cl_int, void* self) { ++static_cast<Node*>(self)->callbacks; }, &node);
      publish(node);

      // A thread sets its user events before it waits, or two could wait for each other.
      const unsigned action = random() % 16;
      if (action < 4) setUserEvents();
      if (action == 0) clFinish(target);
      if (action == 1) EXPECT_EQ(waitFor(node.event), node.isDoomed ? kFailedDependency : CL_SUCCESS);
      if (action == 4) clEnqueueBarrier(target);
      if (action == 5) enqueueMarker(target);
    }
    setUserEvents();
  }

  void publish(const Node& node) {
    const std::lock_guard lock(mutex_);
    published_.push_back(&node);
  }

  std::array<Queue, 4> queues_ = {makeQueue(0), makeQueue(CL_QUEUE_PROFILING_ENABLE),
                                  makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                  makeQueue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)};
  std::mutex mutex_;
  std::deque<Node> nodes_;
  std::vector<const Node*> published_;
};

TEST_P(RandomGraph, EveryEventEndsOnceAndFailuresReachTheirDependents) {
  std::vector<std::jthread> threads(4);
  for (unsigned i = 0; i < threads.size(); ++i) threads[i] = std::jthread([this, i] { grow(GetParam() * 4 + i); });
  threads.clear();
  for (const Queue& each : queues_) ASSERT_EQ(clFinish(each), CL_SUCCESS);
  for (const Node& node : nodes_) {
    EXPECT_EQ(statusOf(node.event) == CL_COMPLETE, !node.isDoomed);
    EXPECT_EQ(node.runs, node.isDoomed ? 0 : 1);
    EXPECT_TRUE(eventually([&] { return node.callbacks == 1; }));
  }
}

INSTANTIATE_TEST_SUITE_P(Seeds, RandomGraph, testing::Range(0U, 8U));

}  // namespace
}  // namespace lockstep::test
