#include "dsp/dsp_test.hpp"

#include <cstdlib>

namespace lockstep::test {
namespace {

/// Before main() chooses the devices.
[[gnu::constructor]] void selectDsp() {
  setenv("LOCKSTEP_TEST_DEVICES", "dsp", 1);
}

}  // namespace

Kernel DspSession::kernel(const std::string& parameters, const std::string& body) const {
  return buildKernel("#include \"dsp_edmamgr.h\"\nextern void abort();\nextern void exit(int);\nkernel void test(" +
                     parameters + ") {\n" + body + "\n}");
}

Queue DspSession::createQueue(cl_command_queue_properties properties) const {
  cl_int status = CL_SUCCESS;
  Queue created(clCreateCommandQueue(context(), device(), properties, &status));
  check(status, "clCreateCommandQueue");
  return created;
}

Memory DspSession::createBuffer(cl_mem_flags flags, size_t bytes, cl_int expected) const {
  cl_int status = CL_SUCCESS;
  Memory created(clCreateBuffer(context(), flags, bytes, nullptr, &status));
  EXPECT_EQ(status, expected);
  return created;
}

Event DspSession::start(cl_command_queue queue, cl_kernel kernel, const Range& range, cl_event after) {
  Event event;
  check(clEnqueueNDRangeKernel(queue, kernel, range.global.size(), nullptr, range.global.data(), range.local.data(),
                               after != nullptr ? 1 : 0, after != nullptr ? &after : nullptr, event.out()),
        "clEnqueueNDRangeKernel");
  return event;
}

cl_int DspSession::statusOf(cl_event event) {
  clWaitForEvents(1, &event);
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

Outcome DspSession::outcomeOn(cl_command_queue queue, cl_kernel kernel, const Range& range) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const cl_int status = statusOf(start(queue, kernel, range));
  return {status, testing::internal::GetCapturedStdout(), testing::internal::GetCapturedStderr()};
}

std::vector<cl_long> DspSession::notesOf(const std::string& body) const {
  const auto notes = zeros<cl_long>(64);
  run(kernel("global long* notes", "#define note(value) (notes[++notes[0]] = (long)(value))\n" + body), groups(1),
      notes);
  const std::vector<cl_long> all = read(notes);
  return {all.begin() + 1, all.begin() + 1 + all[0]};
}

int DspSession::freeChannels() const {
  return static_cast<int>(notesOf(R"(
      EdmaMgr_Handle handles[33];
      int count = 0;
      while ((handles[count] = EdmaMgr_alloc(1))) ++count;
      note(count);
      while (count) EdmaMgr_free(handles[--count]);)")
                              .front());
}

}  // namespace lockstep::test
