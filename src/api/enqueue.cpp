#include "api/enqueue.hpp"

namespace lockstep {

Enqueue::Enqueue(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList, cl_event* eventOut)
    : queue_(unwrap<Queue>(queue)), eventOut_(eventOut) {
  context().requireSameProcess();
  require((waitCount == 0) == (waitList == nullptr), CL_INVALID_EVENT_WAIT_LIST,
          "the wait list must be null if and only if its length is 0");
  waitList_.reserve(waitCount);
  for (cl_event handle : std::span(waitList, waitCount)) {
    Event& event = unwrap<Event>(handle, CL_INVALID_EVENT_WAIT_LIST);
    require(&event.context() == &context(), CL_INVALID_CONTEXT, "an event of the wait list is of another context");
    waitList_.push_back(&event);
  }
}

void Enqueue::submit(const Ref<Command>& command) {
  command->submit(waitList_, isBlocking_, eventOut_ != nullptr);
  if (isBlocking_) {
    const cl_int status = command->wait();
    require(status == CL_COMPLETE, status, "the command, or an event of its wait list, has failed");
  }
  if (eventOut_ != nullptr) *eventOut_ = handOut(command);
}

}  // namespace lockstep
