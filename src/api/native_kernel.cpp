#include <cstring>

#include "api/memory.hpp"

namespace lockstep {
namespace {

struct NativeWork {
  struct BufferSlot {
    Ref<Buffer> buffer;
    size_t offset;  ///< in the arguments
  };

  void(CL_CALLBACK* function)(void*);
  std::vector<std::byte> arguments;
  std::vector<BufferSlot> slots;

  void run(Stream& /*stream*/) {
    for (const auto& [buffer, offset] : slots) {
      const void* address = buffer ? buffer->acquireOnHost(Access::Write) : nullptr;
      if (buffer) buffer->storage().markAllWritten();
      std::memcpy(&arguments[offset], static_cast<const void*>(&address), sizeof(address));
    }
    function(arguments.empty() ? nullptr : arguments.data());
  }
  static bool isBrief(Stream& /*stream*/) { return false; }
};

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_int clEnqueueNativeKernel(cl_command_queue queue, void(CL_CALLBACK* function)(void*), void* arguments, size_t size,
                             cl_uint bufferCount, const cl_mem* buffers, const void** places, cl_uint waitCount,
                             const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    require(enqueue.device().description().runsNativeKernels, CL_INVALID_OPERATION,
            "the device runs no native kernels");
    require(function != nullptr, CL_INVALID_VALUE, "the function is null");
    require((arguments == nullptr) == (size == 0), CL_INVALID_VALUE,
            "the arguments must be null if and only if their size is 0");
    require((bufferCount == 0) == (buffers == nullptr) && (bufferCount == 0) == (places == nullptr), CL_INVALID_VALUE,
            "the lists of buffers and of their places must be null if and only if their length is 0");
    const auto* bytes = static_cast<const std::byte*>(arguments);
    NativeWork work{function, {bytes, bytes + size}};
    for (cl_uint i = 0; i < bufferCount; ++i) {
      const size_t offset = reinterpret_cast<uintptr_t>(places[i]) - reinterpret_cast<uintptr_t>(arguments);
      require(offset < size && size - offset >= sizeof(void*), CL_INVALID_VALUE, "the place of buffer ", i,
              " is outside the arguments");
      work.slots.push_back({buffers[i] != nullptr ? &enqueue.operand<Buffer>(buffers[i]) : nullptr, offset});
    }
    enqueue.submit<NativeWork>(CL_COMMAND_NATIVE_KERNEL, std::move(work));
  });
}
