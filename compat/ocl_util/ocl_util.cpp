#include <ocl_util.h>

#include <climits>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <memory>
#include <sstream>

namespace {

struct Stamps {
  cl_ulong queued = 0;
  cl_ulong submitted = 0;
  cl_ulong started = 0;
  cl_ulong ended = 0;
};

// The bindings' inline functions throw or not as each program has chosen, so this library keeps to the C API.
cl_ulong stampOf(cl_event event, cl_profiling_info name) {
  cl_ulong stamp = 0;
  const cl_int status = clGetEventProfilingInfo(event, name, sizeof stamp, &stamp, nullptr);
  if (status != CL_SUCCESS) throw cl::Error(status, "clGetEventProfilingInfo");
  return stamp;
}

Stamps stampsOf(const cl::Event& event) {
  return {stampOf(event(), CL_PROFILING_COMMAND_QUEUED), stampOf(event(), CL_PROFILING_COMMAND_SUBMIT),
          stampOf(event(), CL_PROFILING_COMMAND_START), stampOf(event(), CL_PROFILING_COMMAND_END)};
}

int64_t microseconds(cl_ulong from, cl_ulong to) {
  return static_cast<int64_t>(to - from) / 1000;
}

}  // namespace

int ocl_read_binary(const char* filename, char*& buffer) {
  buffer = nullptr;
  std::error_code error;
  const uintmax_t size = std::filesystem::file_size(filename, error);
  if (!error && size > 0 && size <= INT_MAX) {
    auto bytes = std::make_unique<char[]>(size);
    if (std::ifstream(filename, std::ios::binary).read(bytes.get(), static_cast<std::streamsize>(size))) {
      buffer = bytes.release();
      return static_cast<int>(size);
    }
  }
  std::cerr << "ocl_util: cannot read a binary from " << filename << (error ? ": " + error.message() : "") << '\n';
  return 0;
}

void ocl_event_times(const cl::Event& event, const char* name) {
  const Stamps stamps = stampsOf(event);
  const std::string label = name == nullptr ? "" : name;
  std::ostringstream text;
  text << label << " : Queue  to Submit: " << microseconds(stamps.queued, stamps.submitted) << " us\n"
       << label << " : Submit to Start : " << microseconds(stamps.submitted, stamps.started) << " us\n"
       << label << " : Start  to End   : " << microseconds(stamps.started, stamps.ended) << " us\n";
  std::cout << text.str() << '\n' << std::flush;
}

void ocl_relative_times(const cl::Event& event, const char* name, cl_ulong reference) {
  const Stamps stamps = stampsOf(event);
  std::ostringstream text;
  text << (name == nullptr ? "" : name);
  for (const cl_ulong stamp : {stamps.queued, stamps.submitted, stamps.started, stamps.ended}) {
    text << ' ' << microseconds(reference, stamp);
  }
  std::cout << text.str() << '\n' << std::flush;
}
