// An application for the profiler's tests. Its first argument names a scenario.
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <functional>
#include <iostream>
#include <map>
#include <thread>

#include "support/session.hpp"

namespace lockstep::test {
namespace {

using Size = std::array<size_t, 3>;

constexpr const char* kAdd = "kernel void add(global int* p) { p[get_global_id(0)] += 1; }";

std::vector<std::string> arguments;

void launch(cl_command_queue queue, cl_kernel kernel, size_t items, cl_event after = nullptr) {
  check(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &items, nullptr, after != nullptr ? 1 : 0,
                               after != nullptr ? &after : nullptr, nullptr),
        "a launch");
}

void launchTimes(size_t count, const std::string& source = kAdd, const std::string& options = "") {
  const Session session;
  const Kernel kernel = session.buildKernel(source, options);
  const auto data = session.zeros<int>(4096);
  setArguments(kernel, data);
  for (size_t i = 0; i < count; ++i) launch(session.queue(), kernel, 64);
  clFinish(session.queue());
}

void pipeline() {
  const Session session;
  const Program program = session.buildProgram(R"(
      kernel void produce(global const int* in, global int* out, int n) { out[get_global_id(0)] = in[0] + n; }
      kernel void inspect(global const int* in) {}
      kernel void unused() {})");
  const Kernel produce = Session::createKernel(program, "produce");
  const Kernel inspect = Session::createKernel(program, "inspect");
  const Kernel unused = Session::createKernel(program, "unused");
  const auto in = session.zeros<int>(25);
  const auto out = session.zeros<int>(256);
  const std::array<int, 3> values{};
  for (int i = 0; i < 5; ++i) {
    check(clEnqueueWriteBuffer(session.queue(), in, CL_TRUE, 0, 12, values.data(), 0, nullptr, nullptr), "a write");
    session.run(produce, {{32, 8}, {16, 2}}, in, out, -7);
  }
  session.run(inspect, {{1}}, out);
  launch(session.queue(), inspect, 0);
  std::cout << session.read(out).size() << '\n';
}

/// Each kind of command has a size of its own.
void transfers() {
  const Session session;
  cl_command_queue queue = session.queue();
  const auto a = session.zeros<char>(1000);
  const auto b = session.zeros<char>(2000);
  std::vector<char> bytes(4096);
  char* host = bytes.data();
  const Size origins{};
  const size_t* zero = origins.data();
  clEnqueueWriteBuffer(queue, a, CL_TRUE, 0, 11, host, 0, nullptr, nullptr);
  clEnqueueReadBuffer(queue, a, CL_TRUE, 0, 13, host, 0, nullptr, nullptr);
  clEnqueueCopyBuffer(queue, a, b, 0, 0, 17, 0, nullptr, nullptr);
  clEnqueueFillBuffer(queue, a, host, 1, 0, 19, 0, nullptr, nullptr);
  clEnqueueWriteBufferRect(queue, a, CL_TRUE, zero, zero, Size{2, 3, 4}.data(), 10, 100, 0, 0, host, 0, nullptr,
                           nullptr);
  clEnqueueReadBufferRect(queue, a, CL_TRUE, zero, zero, Size{3, 3, 3}.data(), 10, 100, 0, 0, host, 0, nullptr,
                          nullptr);
  clEnqueueCopyBufferRect(queue, a, b, zero, zero, Size{5, 7, 1}.data(), 10, 0, 20, 0, 0, nullptr, nullptr);
  void* mapped = clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_WRITE, 0, 23, 0, nullptr, nullptr, nullptr);
  clEnqueueUnmapMemObject(queue, a, mapped, 0, nullptr, nullptr);

  const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
  const Memory image(clCreateImage2D(session.context(), 0, &format, 16, 16, 0, nullptr, nullptr));
  clEnqueueWriteImage(queue, image, CL_TRUE, zero, Size{3, 5, 1}.data(), 0, 0, host, 0, nullptr, nullptr);
  clEnqueueReadImage(queue, image, CL_TRUE, zero, Size{2, 5, 1}.data(), 0, 0, host, 0, nullptr, nullptr);
  clEnqueueFillImage(queue, image, host, zero, Size{7, 2, 1}.data(), 0, nullptr, nullptr);
  clEnqueueCopyImageToBuffer(queue, image, b, zero, Size{4, 4, 1}.data(), 0, 0, nullptr, nullptr);

  void* shared = clSVMAlloc(session.context(), 0, 100, 0);
  clEnqueueSVMMemFill(queue, shared, host, 1, 29, 0, nullptr, nullptr);
  clEnqueueSVMMemcpy(queue, CL_TRUE, host, shared, 31, 0, nullptr, nullptr);
  clEnqueueSVMMap(queue, CL_TRUE, CL_MAP_READ, shared, 37, 0, nullptr, nullptr);
  clEnqueueSVMUnmap(queue, shared, 0, nullptr, nullptr);
  clFinish(queue);
}

void threads() {
  const Session session;
  const Program program = session.buildProgram(kAdd);
  const Queue queue(
      clCreateCommandQueue(session.context(), session.device(), CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, nullptr));
  std::vector<std::thread> all(4);
  for (std::thread& thread : all) {
    thread = std::thread([&] {
      const Kernel kernel = Session::createKernel(program, "add");
      const auto data = session.zeros<int>(256);
      setArguments(kernel, data);
      for (int i = 0; i < std::stoi(arguments.at(0)); ++i) launch(queue, kernel, 256);
    });
  }
  for (std::thread& thread : all) thread.join();
  clFinish(queue);
}

/// One launch completes, two fail, and one waits for ever.
void mishaps() {
  const Session session;
  const Kernel kernel = session.buildKernel(kAdd);
  const auto data = session.zeros<int>(4);
  session.run(kernel, {{4}}, data);
  const Event failing(clCreateUserEvent(session.context(), nullptr));
  launch(session.queue(), kernel, 4, failing);
  launch(session.queue(), kernel, 4, failing);
  clSetUserEventStatus(failing, -1);
  clFinish(session.queue());
  clBuildProgram(session.createProgram("no program"), 0, nullptr, "", nullptr, nullptr);
  launch(session.queue(), kernel, 4, clCreateUserEvent(session.context(), nullptr));
  _exit(3);
}

void crash() {
  const rlimit noCore{};
  setrlimit(RLIMIT_CORE, &noCore);
  launchTimes(3);
  launchTimes(1, "kernel void wild(global int* p) { *(global volatile int*)(size_t)(p[0] + 8) = 1; }");
}

void forks() {
  launchTimes(2);
  if (fork() == 0) {
    launchTimes(3);
    _exit(0);
  }
  wait(nullptr);
  launchTimes(4);
}

void linked() {
  const Session session;
  const Program helper = session.createProgram("int pick(global int* p, int i) {\n  return p[p[i]];\n}");
  const Program caller = session.createProgram(
      "int pick(global int* p, int i);\n"
      "kernel void k(global int* p) { p[get_global_id(0) + 64] = pick(p, get_global_id(0)); }");
  const std::array objects{helper.get(), caller.get()};
  for (cl_program object : objects) clCompileProgram(object, 0, nullptr, "", 0, nullptr, nullptr, nullptr, nullptr);
  const Program program(clLinkProgram(session.context(), 0, nullptr, "", 2, objects.data(), nullptr, nullptr, nullptr));
  session.run(Session::createKernel(program, "k"), {{64}}, session.zeros<int>(128));
}

void eventTimes() {
  const Session session;
  Event marker;
  clEnqueueMarker(session.queue(), marker.out());
  clFinish(session.queue());
  cl_ulong time = 0;
  std::cout << clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, sizeof time, &time, nullptr) << '\n';
}

/// Takes the count, and then perhaps the source and the options.
void launches() {
  arguments.resize(3);
  launchTimes(std::stoul(arguments[0]), arguments[1].empty() ? kAdd : arguments[1], arguments[2]);
}

}  // namespace
}  // namespace lockstep::test

int main(int argc, char** argv) try {
  using namespace lockstep::test;
  const std::map<std::string, std::function<void()>> scenarios{
      {"pipeline", pipeline}, {"transfers", transfers}, {"threads", threads}, {"mishaps", mishaps},
      {"crash", crash},       {"forks", forks},         {"linked", linked},   {"event-times", eventTimes},
      {"launches", launches}};
  if (argc < 2) return EXIT_FAILURE;
  arguments.assign(argv + 2, argv + argc);
  scenarios.at(argv[1])();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return EXIT_FAILURE;
}
