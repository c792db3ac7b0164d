#include "api/enqueue.hpp"
#include "api/info_writer.hpp"

namespace lockstep {
namespace {

void describe(const Event& event, cl_event_info name, InfoWriter out) {
  const Command* command = event.asCommand();
  switch (name) {
    case CL_EVENT_COMMAND_QUEUE:
      return out.value<cl_command_queue>(command != nullptr ? command->queue().handle() : nullptr);
    case CL_EVENT_CONTEXT: return out.value<cl_context>(event.context().handle());
    case CL_EVENT_COMMAND_TYPE: return out.value<cl_command_type>(event.type());
    case CL_EVENT_COMMAND_EXECUTION_STATUS: return out.value<cl_int>(event.status());
    case CL_EVENT_REFERENCE_COUNT: return out.value<cl_uint>(event.applicationRefs());
    default: fail(CL_INVALID_VALUE, "unknown event query ", name);
  }
}

uint64_t Command::Times::* timeNamed(cl_profiling_info name) {
  switch (name) {
    case CL_PROFILING_COMMAND_QUEUED:
    case CL_PROFILING_COMMAND_SUBMIT: return &Command::Times::queued;
    case CL_PROFILING_COMMAND_START: return &Command::Times::started;
    case CL_PROFILING_COMMAND_END:
    case CL_PROFILING_COMMAND_COMPLETE: return &Command::Times::ended;
    default: fail(CL_INVALID_VALUE, "unknown profiling query ", name);
  }
}

Command::Times timesOf(const Event& event) {
  const Command* command = event.asCommand();
  require(command != nullptr, CL_PROFILING_INFO_NOT_AVAILABLE, "a user event has no times");
  require(command->status() == CL_COMPLETE, CL_PROFILING_INFO_NOT_AVAILABLE, "the command is not complete");
  const std::optional<Command::Times> times = command->times();
  if (!times) fail(CL_PROFILING_INFO_NOT_AVAILABLE, "the queue lacks CL_QUEUE_PROFILING_ENABLE");
  return *times;
}

}  // namespace

void checkEvents(cl_uint count, const cl_event* events) {
  require(count != 0 && events != nullptr, CL_INVALID_VALUE, "the list of events is empty");
  for (cl_event event : std::span(events, count)) {
    require(&unwrap<Event>(event).context() == &unwrap<Event>(events[0]).context(), CL_INVALID_CONTEXT,
            "the events are of different contexts");
  }
}

}  // namespace lockstep

using namespace lockstep;

cl_event clCreateUserEvent(cl_context context, cl_int* status) {
  return api::create(context, status, [&] { return make<UserEvent>(unwrap<Context>(context)); });
}

cl_int clSetUserEventStatus(cl_event handle, cl_int status) {
  return api::call(handle, [&] {
    Event& event = unwrap<Event>(handle);
    require(event.asCommand() == nullptr, CL_INVALID_EVENT, "the event is a command's, not a user event");
    require(status <= CL_COMPLETE, CL_INVALID_VALUE, "the status must be CL_COMPLETE or negative, not ", status);
    require(static_cast<UserEvent&>(event).setStatus(status), CL_INVALID_OPERATION, "the status has been set before");
  });
}

cl_int clWaitForEvents(cl_uint count, const cl_event* events) {
  return api::call(count != 0 && events != nullptr ? events[0] : nullptr, [&] {
    checkEvents(count, events);
    cl_int worst = CL_COMPLETE;
    for (cl_event event : std::span(events, count)) worst = std::min(worst, unwrap<Event>(event).wait());
    require(worst == CL_COMPLETE, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an event has ended with the status ",
            worst);
  });
}

cl_int clSetEventCallback(cl_event handle, cl_int trigger, void(CL_CALLBACK* callback)(cl_event, cl_int, void*),
                          void* userData) {
  return api::call(handle, [&] {
    Event& event = unwrap<Event>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    require(trigger >= CL_COMPLETE && trigger <= CL_SUBMITTED, CL_INVALID_VALUE, "there is no callback for the status ",
            trigger);
    event.addCallback({trigger, callback, userData});
  });
}

cl_int clRetainEvent(cl_event event) {
  return api::retain<Event>(event);
}

cl_int clReleaseEvent(cl_event event) {
  return api::release<Event>(event);
}

cl_int clGetEventInfo(cl_event event, cl_event_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(event, [&] { describe(unwrap<Event>(event), name, {size, value, sizeOut}); });
}

cl_int clGetEventProfilingInfo(cl_event handle, cl_profiling_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(handle, [&] {
    const Event& event = unwrap<Event>(handle);
    const auto time = timeNamed(name);
    InfoWriter(size, value, sizeOut).value<cl_ulong>(timesOf(event).*time);
  });
}
