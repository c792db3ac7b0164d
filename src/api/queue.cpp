#include "api/checks.hpp"
#include "api/enqueue.hpp"
#include "api/info_writer.hpp"
#include "core/memory_work.hpp"

namespace lockstep {
namespace {

void checkQueueProperties(const Device& device, cl_command_queue_properties properties) {
  const bool onDevice = (properties & CL_QUEUE_ON_DEVICE) != 0;
  const cl_command_queue_properties known =
      device.description().queueProperties | (onDevice ? CL_QUEUE_ON_DEVICE | CL_QUEUE_ON_DEVICE_DEFAULT : 0);
  require((properties & ~known) == 0, CL_INVALID_VALUE, "the queue properties ", properties, " are not valid");
  require(!onDevice || (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0, CL_INVALID_VALUE,
          "a queue on the device would have to be out of order");
  require(!onDevice, CL_INVALID_QUEUE_PROPERTIES, "device-side enqueue is not supported");
}

Device& deviceOf(const Context& context, cl_device_id handle) {
  Device& device = unwrap<Device>(handle);
  require(context.hasDevice(device), CL_INVALID_DEVICE, "the device is not one of the context");
  return device;
}

void describe(const Queue& queue, cl_command_queue_info name, InfoWriter out) {
  switch (name) {
    case CL_QUEUE_CONTEXT: return out.value<cl_context>(queue.context().handle());
    case CL_QUEUE_DEVICE: return out.value<cl_device_id>(queue.device().handle());
    case CL_QUEUE_REFERENCE_COUNT: return out.value<cl_uint>(queue.applicationRefs());
    case CL_QUEUE_PROPERTIES: return out.value<cl_command_queue_properties>(queue.properties());
    case CL_QUEUE_PROPERTIES_ARRAY: return out.array<cl_queue_properties>(queue.propertyList());
    case CL_QUEUE_DEVICE_DEFAULT: return out.value<cl_command_queue>(nullptr);
    case CL_QUEUE_SIZE: fail(CL_INVALID_COMMAND_QUEUE, "only a queue on the device has a size");
    default: fail(CL_INVALID_VALUE, "unknown queue query ", name);
  }
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_command_queue clCreateCommandQueueWithProperties(cl_context handle, cl_device_id deviceHandle,
                                                    const cl_queue_properties* list, cl_int* status) {
  return api::create(handle, status, [&] {
    Context& context = unwrap<Context>(handle);
    Device& device = deviceOf(context, deviceHandle);
    cl_command_queue_properties properties = 0;
    bool hasSize = false;
    auto copy = readProperties(list, CL_INVALID_VALUE, [&](cl_queue_properties name, cl_queue_properties value) {
      require(name == CL_QUEUE_PROPERTIES || name == CL_QUEUE_SIZE, CL_INVALID_VALUE, "unknown queue property ", name);
      if (name == CL_QUEUE_PROPERTIES) properties = value;
      hasSize |= name == CL_QUEUE_SIZE;
    });
    checkQueueProperties(device, properties);
    require(!hasSize, CL_INVALID_VALUE, "only a queue on the device has a size");
    return make<Queue>(context, device, properties, std::move(copy));
  });
}

cl_command_queue clCreateCommandQueue(cl_context handle, cl_device_id deviceHandle,
                                      cl_command_queue_properties properties, cl_int* status) {
  return api::create(handle, status, [&] {
    Context& context = unwrap<Context>(handle);
    Device& device = deviceOf(context, deviceHandle);
    checkQueueProperties(device, properties);
    return make<Queue>(context, device, properties, std::vector<cl_queue_properties>());
  });
}

cl_int clRetainCommandQueue(cl_command_queue queue) {
  return api::retain<Queue>(queue);
}

cl_int clReleaseCommandQueue(cl_command_queue queue) {
  return api::release<Queue>(queue);
}

cl_int clGetCommandQueueInfo(cl_command_queue queue, cl_command_queue_info name, size_t size, void* value,
                             size_t* sizeOut) {
  return api::call(queue, [&] { describe(unwrap<Queue>(queue), name, {size, value, sizeOut}); });
}

cl_int clSetCommandQueueProperty(cl_command_queue handle, cl_command_queue_properties properties, cl_bool enable,
                                 cl_command_queue_properties* before) {
  return api::call(handle, [&] {
    Queue& queue = unwrap<Queue>(handle);
    checkQueueProperties(queue.device(), properties);
    const cl_command_queue_properties old = queue.properties();
    queue.setProperties(enable != CL_FALSE ? old | properties : old & ~properties);
    if (before != nullptr) *before = old;
  });
}

cl_int clFlush(cl_command_queue queue) {
  return api::call(queue, [&] { unwrap<Queue>(queue); });
}

cl_int clFinish(cl_command_queue queue) {
  return api::call(queue, [&] { unwrap<Queue>(queue).finish(); });
}

cl_int clEnqueueMarkerWithWaitList(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                                   cl_event* event) {
  return api::call(queue, [&] { Enqueue(queue, waitCount, waitList, event).submit<NoWork>(CL_COMMAND_MARKER); });
}

cl_int clEnqueueBarrierWithWaitList(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList,
                                    cl_event* event) {
  return api::call(queue, [&] { Enqueue(queue, waitCount, waitList, event).submit<NoWork>(CL_COMMAND_BARRIER); });
}

cl_int clEnqueueMarker(cl_command_queue queue, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, 0, nullptr, event);
    require(event != nullptr, CL_INVALID_VALUE, "the pointer for the marker's event is null");
    enqueue.submit<NoWork>(CL_COMMAND_MARKER);
  });
}

cl_int clEnqueueBarrier(cl_command_queue queue) {
  return clEnqueueBarrierWithWaitList(queue, 0, nullptr, nullptr);
}

cl_int clEnqueueWaitForEvents(cl_command_queue queue, cl_uint count, const cl_event* events) {
  return api::call(queue, [&] {
    unwrap<Queue>(queue);
    checkEvents(count, events);
    Enqueue(queue, count, events, nullptr).submit<NoWork>(CL_COMMAND_BARRIER);
  });
}
