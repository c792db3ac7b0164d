#include "support/session.hpp"

#include <stdexcept>

namespace lockstep::test {

namespace {

const size_t* dataOrNull(const std::vector<size_t>& sizes) {
  return sizes.empty() ? nullptr : sizes.data();
}

}  // namespace

void check(cl_int status, const char* call) {
  if (status != CL_SUCCESS) throw std::runtime_error(std::string(call) + " failed with " + std::to_string(status));
}

void setArgument(cl_kernel kernel, cl_uint index, LocalBytes local) {
  check(clSetKernelArg(kernel, index, local.size, nullptr), "clSetKernelArg");
}

Session::Session() {
  check(clGetPlatformIDs(1, &platform_, nullptr), "clGetPlatformIDs");
  check(clGetDeviceIDs(platform_, CL_DEVICE_TYPE_ALL, 1, &device_, nullptr), "clGetDeviceIDs");
  cl_int status = CL_SUCCESS;
  context_ = Context(clCreateContext(nullptr, 1, &device_, nullptr, nullptr, &status));
  check(status, "clCreateContext");
  queue_ = Queue(clCreateCommandQueue(context_, device_, 0, &status));
  check(status, "clCreateCommandQueue");
}

Program Session::createProgram(const std::string& source) const {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  Program program(clCreateProgramWithSource(context_, 1, &text, nullptr, &status));
  check(status, "clCreateProgramWithSource");
  return program;
}

Program Session::buildProgram(const std::string& source, const std::string& options) const {
  Program program = createProgram(source);
  const cl_int status = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS) {
    throw std::runtime_error("clBuildProgram failed with " + std::to_string(status) + ":\n" + buildLog(program));
  }
  return program;
}

std::string Session::buildLog(cl_program program) const {
  return infoText(clGetProgramBuildInfo, program, device_, CL_PROGRAM_BUILD_LOG);
}

Kernel Session::createKernel(cl_program program, const std::string& name) {
  cl_int status = CL_SUCCESS;
  Kernel kernel(clCreateKernel(program, name.c_str(), &status));
  check(status, "clCreateKernel");
  return kernel;
}

Kernel Session::buildKernel(const std::string& source, const std::string& options) const {
  Kernel kernel;
  check(clCreateKernelsInProgram(buildProgram(source, options), 1, kernel.out(), nullptr), "clCreateKernelsInProgram");
  return kernel;
}

cl_int Session::enqueue(cl_kernel kernel, const Range& range, cl_event* event) const {
  return clEnqueueNDRangeKernel(queue_, kernel, static_cast<cl_uint>(range.global.size()), dataOrNull(range.offset),
                                range.global.data(), dataOrNull(range.local), 0, nullptr, event);
}

Memory Session::copyToDevice(const void* contents, size_t bytes) const {
  cl_int status = CL_SUCCESS;
  Memory buffer(clCreateBuffer(context_, CL_MEM_COPY_HOST_PTR, bytes, const_cast<void*>(contents), &status));
  check(status, "clCreateBuffer");
  return buffer;
}

void Session::copyToHost(cl_mem buffer, void* contents, size_t bytes) const {
  check(clEnqueueReadBuffer(queue_, buffer, CL_TRUE, 0, bytes, contents, 0, nullptr, nullptr), "clEnqueueReadBuffer");
}

void Session::launchAndWait(cl_kernel kernel, const Range& range) const {
  Event done;
  check(enqueue(kernel, range, done.out()), "clEnqueueNDRangeKernel");
  cl_event event = done;
  check(clWaitForEvents(1, &event), "clWaitForEvents");
}

}  // namespace lockstep::test
