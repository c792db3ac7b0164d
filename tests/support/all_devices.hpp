#pragma once

#include <string>

#include "support/session.hpp"

namespace lockstep::test {

/// One context with all of the platform's devices, and a queue on each.
class AllDevices {
 public:
  AllDevices() {
    cl_uint count = 0;
    cl_platform_id platform = nullptr;
    check(clGetPlatformIDs(1, &platform, nullptr), "clGetPlatformIDs");
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count), "clGetDeviceIDs");
    std::vector<cl_device_id> devices(count);
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, devices.data(), nullptr), "clGetDeviceIDs");
    context = Context(clCreateContext(nullptr, count, devices.data(), nullptr, nullptr, nullptr));
    for (cl_device_id device : devices) queues.emplace_back(clCreateCommandQueue(context, device, 0, nullptr));
  }

  /// The one kernel that `source` defines, for all devices.
  Kernel buildKernel(const char* source) const {
    const Program program(clCreateProgramWithSource(context, 1, &source, nullptr, nullptr));
    check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
    Kernel kernel;
    check(clCreateKernelsInProgram(program, 1, kernel.out(), nullptr), "clCreateKernelsInProgram");
    return kernel;
  }

  /// Enqueues `items` work-items behind `previous`, which then becomes the launch's own event.
  static void launchAfter(Event& previous, cl_command_queue queue, cl_kernel kernel, size_t items) {
    const Event awaited = std::exchange(previous, {});
    cl_event handle = awaited;
    const bool waits = handle != nullptr;
    check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, waits ? 1 : 0, waits ? &handle : nullptr,
                                 previous.out()),
          "clEnqueueNDRangeKernel");
  }

  Context context;
  std::vector<Queue> queues;
};

}  // namespace lockstep::test
