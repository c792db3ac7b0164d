// What the tests of the host API share.
#pragma once

#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "support/cl_test.hpp"

namespace lockstep::test {

using Bytes = std::vector<uint8_t>;

/// Three sizes, as an origin or a region.
struct Triple {
  size_t x;
  size_t y;
  size_t z;
  operator const size_t*() const { return &x; }
};

/// Bytes with a long period, so that a misplaced row shows.
inline Bytes patternedBytes(size_t count) {
  Bytes bytes(count);
  for (size_t i = 0; i < count; ++i) bytes[i] = static_cast<uint8_t>(i % 251 + 1);
  return bytes;
}

/// The status of a call that makes something, which has to return null exactly if it fails.
template <class Owner, class Create, class... Args>
cl_int creationStatus(Create create, const Args&... args) {
  cl_int status = 1;
  const Owner made(create(args..., &status));
  EXPECT_EQ(made.get() != nullptr, status == CL_SUCCESS);
  return status;
}

template <class Owner, class Create, class... Args>
Owner created(Create create, const Args&... args) {
  cl_int status = 1;
  Owner made(create(args..., &status));
  check(status, "creating an object");
  return made;
}

/// Checks the rules that all queries share, given a name whose answer is longer than a byte.
template <class Query, class Handle>
void expectQueryRules(Query query, Handle good, cl_uint name, Handle bad, cl_int badHandleCode) {
  std::array<char, 1024> answer{};
  size_t size = 0;
  EXPECT_EQ(query(bad, name, answer.size(), answer.data(), nullptr), badHandleCode);
  EXPECT_EQ(query(good, 0x7FFF, answer.size(), answer.data(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(query(good, name, 0, nullptr, &size), CL_SUCCESS);
  EXPECT_EQ(query(good, name, size - 1, answer.data(), nullptr), CL_INVALID_VALUE);
  EXPECT_EQ(query(good, name, size, answer.data(), nullptr), CL_SUCCESS);
}

/// For what the standard lets happen after a wait has returned. Gives up after a minute.
template <class Condition>
bool eventually(Condition condition) {
  for (int i = 0; i < 60'000 && !condition(); ++i) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  return condition();
}

inline cl_int statusOf(cl_event event) {
  return info<cl_int>(clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS);
}

inline cl_int waitFor(cl_event event) {
  return clWaitForEvents(1, &event);
}

class ApiTest : public ClTest {
 protected:
  /// A live handle of the wrong kind. Unlike a null one, it gets past the loader.
  template <class Handle>
  Handle wrong() const {
    if constexpr (std::is_same_v<Handle, cl_context>) {
      return reinterpret_cast<Handle>(queue());
    } else {
      return reinterpret_cast<Handle>(context());
    }
  }

  template <class T>
  T deviceInfo(cl_device_info name) const {
    return info<T>(clGetDeviceInfo, device(), name);
  }

  Queue makeQueue(cl_command_queue_properties properties) const {
    return created<Queue>(clCreateCommandQueue, context(), device(), properties);
  }
  Event makeUserEvent() const { return created<Event>(clCreateUserEvent, context()); }
  Memory makeBuffer(size_t size, cl_mem_flags flags = 0, void* pointer = nullptr) const {
    return created<Memory>(clCreateBuffer, context(), flags, size, pointer);
  }
  static Memory makeSubBuffer(cl_mem parent, cl_buffer_region region, cl_mem_flags flags = 0) {
    return created<Memory>(clCreateSubBuffer, parent, flags, CL_BUFFER_CREATE_TYPE_REGION, &region);
  }

  static constexpr cl_image_format kRgba8 = {CL_RGBA, CL_UNSIGNED_INT8};
  Memory makeImage(const cl_image_desc& description, cl_mem_flags flags = 0, void* pointer = nullptr,
                   cl_image_format format = kRgba8) const {
    return created<Memory>(clCreateImage, context(), flags, &format, &description, pointer);
  }

  /// Runs `function`, which has to outlive the command, as a native kernel.
  template <class Function>
  static Event enqueueFunction(cl_command_queue queue, const Function& function,
                               const std::vector<cl_event>& after = {}) {
    const Function* pointer = &function;
    const auto call = [](void* argument) { (**static_cast<const Function**>(argument))(); };
    Event event;
    check(clEnqueueNativeKernel(queue, call, &pointer, sizeof(pointer), 0, nullptr, nullptr, after.size(),
                                after.empty() ? nullptr : after.data(), event.out()),
          "clEnqueueNativeKernel");
    return event;
  }

  static Event enqueueMarker(cl_command_queue queue, cl_event after = nullptr) {
    Event event;
    check(
        clEnqueueMarkerWithWaitList(queue, after != nullptr ? 1 : 0, after != nullptr ? &after : nullptr, event.out()),
        "clEnqueueMarkerWithWaitList");
    return event;
  }
};

}  // namespace lockstep::test
