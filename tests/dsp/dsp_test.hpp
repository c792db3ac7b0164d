#pragma once

#include <CL/cl_ext_ti.h>
#include <gmock/gmock.h>

#include "support/cl_test.hpp"

namespace lockstep::test {

// Of the default chip.
inline constexpr size_t kCores = 8;
inline constexpr int kFreeChannels = 11;
inline constexpr size_t kLocalBytes = 768 << 10;
inline constexpr size_t kMsmcBytes = 6 << 20;

/// How a launch ended, and what it printed.
struct Outcome {
  cl_int status = CL_QUEUED;
  std::string output;
  std::string errors;
};

/// `count` work-groups of one work-item.
inline Range groups(size_t count) {
  return {.global = {count}, .local = {1}};
}

/// A session on the DSP.
class DspSession : public Session {
 public:
  /// A kernel named `test`, which has EdmaMgr.
  Kernel kernel(const std::string& parameters, const std::string& body) const;
  Queue createQueue(cl_command_queue_properties properties) const;
  Memory createBuffer(cl_mem_flags flags, size_t bytes, cl_int expected = CL_SUCCESS) const;
  static Event start(cl_command_queue queue, cl_kernel kernel, const Range& range, cl_event after = nullptr);
  /// Waits for the event.
  static cl_int statusOf(cl_event event);
  static Outcome outcomeOn(cl_command_queue queue, cl_kernel kernel, const Range& range);

  template <typename... Arguments>
  Outcome outcomeOf(cl_kernel kernel, const Range& range, const Arguments&... arguments) const {
    setArguments(kernel, arguments...);
    return outcomeOn(queue(), kernel, range);
  }

  /// Runs `body` once, and returns what it has passed to `note`.
  std::vector<cl_long> notesOf(const std::string& body) const;
  /// How many channels the first core has free.
  int freeChannels() const;

  template <typename T>
  T deviceInfo(cl_device_info name) const {
    return info<T>(clGetDeviceInfo, device(), name);
  }

  template <typename Function>
  Function* extension(const char* name) const {
    return reinterpret_cast<Function*>(clGetExtensionFunctionAddressForPlatform(platform(), name));
  }
};

class DspTest : public testing::Test, public DspSession {};

/// A failed event, and a message with `reason` that the user has not had to ask for.
inline auto isMisuse(const std::string& reason) {
  return testing::FieldsAre(CL_INVALID_OPERATION, "", testing::HasSubstr(reason));
}

inline void PrintTo(const Outcome& outcome, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << "status " << outcome.status << ", output '" << outcome.output << "', errors '" << outcome.errors << "'";
}

}  // namespace lockstep::test
