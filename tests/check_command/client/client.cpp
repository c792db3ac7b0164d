// An application that does what its arguments say, one after the other. Its kernels get a buffer of 1000 ints.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <iterator>
#include <span>

#include "support/session.hpp"

namespace {

using namespace lockstep::test;

std::string contentsOf(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  return {std::istreambuf_iterator(file), {}};
}

Program loadBinary(const Session& session, const std::string& binary) {
  cl_device_id device = session.device();
  const size_t size = binary.size();
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  Program program(clCreateProgramWithBinary(session.context(), 1, &device, &size, &bytes, nullptr, nullptr));
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr), "clBuildProgram");
  return program;
}

void saveBinary(const std::string& path) {
  const Session session;
  const Program program = session.buildProgram(contentsOf(path));
  std::string binary(info<size_t>(clGetProgramInfo, program.get(), CL_PROGRAM_BINARY_SIZES), '\0');
  char* bytes = binary.data();
  clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, static_cast<void*>(&bytes), nullptr);
  std::ofstream("saved.bin", std::ios::binary) << binary;
}

/// Runs the kernel `test` on 1024 work-items.
void launch(const std::string& path) {
  const Session session;
  const std::string contents = contentsOf(path);
  const Program program = path.ends_with(".bin") ? loadBinary(session, contents) : session.buildProgram(contents);
  session.run(Session::createKernel(program, "test"), {.global = {1024}, .local = {64}}, session.zeros<int>(1000));
}

void leak() {
  const Session session;
  for (int i = 0; i < 2; ++i) clCreateBuffer(session.context(), CL_MEM_READ_WRITE, 4, nullptr, nullptr);
  clCreateUserEvent(session.context(), nullptr);
}

bool hasGpu() {
  cl_uint count = 0;
  return clGetDeviceIDs(Session().platform(), CL_DEVICE_TYPE_GPU, 0, nullptr, &count) == CL_SUCCESS;
}

}  // namespace

int main(int argc, char** argv) {
  for (const std::string step : std::span(argv + 1, argc - 1)) {
    if (step == "crash") std::raise(SIGABRT);
    if (step == "_exit") _exit(0);
    if (step == "fail") return 3;
    if (step == "gpu" && !hasGpu()) return 4;
    if (step == "fork" && fork() != 0) return wait(nullptr) > 0 ? 0 : 5;
    if (step == "leak") leak();
    if (step.starts_with("save=")) {
      saveBinary(step.substr(step.find('=') + 1));
    } else if (step.find('.') != std::string::npos) {
      launch(step);
    }
  }
}
