// A thin layer over the C API for tests. A call that fails throws std::runtime_error, which fails the test.
#pragma once

#include <CL/cl.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

namespace lockstep::test {

/// Throws unless `status` is CL_SUCCESS.
void check(cl_int status, const char* call);

/// Holds one reference to an OpenCL object, and converts to its handle.
template <typename Handle, cl_int (*Release)(Handle)>
class Owned {
 public:
  Owned() = default;
  explicit Owned(Handle handle) : handle_(handle) {}
  Owned(Owned&& other) noexcept : handle_(std::exchange(other.handle_, nullptr)) {}
  Owned& operator=(Owned&& other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Owned() {
    if (handle_ != nullptr) Release(handle_);
  }

  Handle get() const { return handle_; }
  operator Handle() const { return handle_; }

  /// Where a call may store a new handle, as in `clEnqueueMarker(queue, event.out())`.
  Handle* out() {
    *this = Owned();
    return &handle_;
  }

 private:
  Handle handle_ = nullptr;
};

using Context = Owned<cl_context, clReleaseContext>;
using Queue = Owned<cl_command_queue, clReleaseCommandQueue>;
using Memory = Owned<cl_mem, clReleaseMemObject>;
using Sampler = Owned<cl_sampler, clReleaseSampler>;
using Program = Owned<cl_program, clReleaseProgram>;
using Kernel = Owned<cl_kernel, clReleaseKernel>;
using Event = Owned<cl_event, clReleaseEvent>;

template <typename T>
struct Buffer : Memory {
  size_t count = 0;
};

/// The argument for a `local` pointer.
struct LocalBytes {
  size_t size = 0;
};

/// An empty `local` or `offset` is passed as NULL.
struct Range {
  std::vector<size_t> global;
  std::vector<size_t> local;
  std::vector<size_t> offset;
};

void setArgument(cl_kernel kernel, cl_uint index, LocalBytes local);

template <typename T>
void setArgument(cl_kernel kernel, cl_uint index, const T& value) {
  if constexpr (requires { value.get(); }) {
    setArgument(kernel, index, value.get());
  } else {
    check(clSetKernelArg(kernel, index, sizeof(T), static_cast<const void*>(&value)), "clSetKernelArg");
  }
}

template <typename... Arguments>
void setArguments([[maybe_unused]] cl_kernel kernel, const Arguments&... arguments) {
  [[maybe_unused]] cl_uint index = 0;
  (setArgument(kernel, index++, arguments), ...);
}

/// The answer to a query of fixed size, as in `info<cl_uint>(clGetDeviceInfo, device(), CL_DEVICE_ADDRESS_BITS)`.
template <typename T, typename Query, typename... Keys>
T info(Query query, const Keys&... keys) {
  T value{};
  check(query(keys..., sizeof(T), static_cast<void*>(&value), nullptr), "a query");
  return value;
}

template <typename T, typename Query, typename... Keys>
std::vector<T> infoArray(Query query, const Keys&... keys) {
  size_t bytes = 0;
  check(query(keys..., 0, nullptr, &bytes), "a query of size");
  std::vector<T> values(bytes / sizeof(T));
  check(query(keys..., bytes, static_cast<void*>(values.data()), nullptr), "a query");
  return values;
}

template <typename Query, typename... Keys>
std::string infoText(Query query, const Keys&... keys) {
  const std::vector<char> text = infoArray<char>(query, keys...);
  return {text.data(), text.empty() ? 0 : text.size() - 1};
}

/// A context and an in-order queue on the first device of the first platform.
class Session {
 public:
  Session();

  cl_platform_id platform() const { return platform_; }
  cl_device_id device() const { return device_; }
  cl_context context() const { return context_; }
  cl_command_queue queue() const { return queue_; }

  /// A program that is not built yet.
  Program createProgram(const std::string& source) const;
  /// If the build fails, the exception holds its log.
  Program buildProgram(const std::string& source, const std::string& options = "") const;
  std::string buildLog(cl_program program) const;
  static Kernel createKernel(cl_program program, const std::string& name);
  /// The one kernel that `source` defines.
  Kernel buildKernel(const std::string& source, const std::string& options = "") const;

  template <typename T>
  Buffer<T> buffer(const std::vector<T>& contents) const {
    return {copyToDevice(contents.data(), contents.size() * sizeof(T)), contents.size()};
  }

  template <typename T>
  Buffer<T> zeros(size_t count) const {
    return buffer(std::vector<T>(count));
  }

  template <typename T>
  std::vector<T> read(const Buffer<T>& buffer) const {
    std::vector<T> contents(buffer.count);
    copyToHost(buffer, contents.data(), contents.size() * sizeof(T));
    return contents;
  }

  /// Enqueues the kernel with the arguments that it has, and returns the call's status.
  cl_int enqueue(cl_kernel kernel, const Range& range, cl_event* event = nullptr) const;

  /// Sets the arguments, runs the kernel and waits for it.
  template <typename... Arguments>
  void run(cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    setArguments(kernel, arguments...);
    launchAndWait(kernel, range);
  }

 private:
  Memory copyToDevice(const void* contents, size_t bytes) const;
  void copyToHost(cl_mem buffer, void* contents, size_t bytes) const;
  void launchAndWait(cl_kernel kernel, const Range& range) const;

  cl_platform_id platform_ = nullptr;
  cl_device_id device_ = nullptr;
  Context context_;
  Queue queue_;
};

}  // namespace lockstep::test
