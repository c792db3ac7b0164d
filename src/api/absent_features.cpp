// The calls of optional features that no device has, with the errors that OpenCL 3.0 gives them.
#include "api/entry.hpp"
#include "core/queue.hpp"

using namespace lockstep;

cl_mem clCreatePipe(cl_context context, cl_mem_flags /*flags*/, cl_uint /*packetSize*/, cl_uint /*maxPackets*/,
                    const cl_pipe_properties* /*properties*/, cl_int* status) {
  return api::produce(context, status, [&]() -> cl_mem {
    unwrap<Context>(context);
    fail(CL_INVALID_OPERATION, "pipes are not supported");
  });
}

cl_int clGetPipeInfo(cl_mem pipe, cl_pipe_info /*name*/, size_t /*size*/, void* /*value*/, size_t* /*sizeOut*/) {
  return api::call(pipe, [] { fail(CL_INVALID_MEM_OBJECT, "the object is not a pipe; pipes are not supported"); });
}

cl_int clSetDefaultDeviceCommandQueue(cl_context context, cl_device_id device, cl_command_queue /*queue*/) {
  return api::call(context, [&] {
    unwrap<Context>(context);
    unwrap<Device>(device);
    fail(CL_INVALID_OPERATION, "device-side enqueue is not supported");
  });
}
