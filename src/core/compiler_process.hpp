#pragma once

#include <sys/types.h>

#include <stdexcept>
#include <stop_token>
#include <string>
#include <string_view>

#include "core/file_descriptor.hpp"

namespace lockstep {

/// The compiler could not be started, or ended before it replied. The message is meant for a build log.
struct CompilerFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// One running `lockstep-compiler serve`. Nothing here relies on getting the child's exit status, which is lost when
/// the application ignores SIGCHLD or waits for every child.
class CompilerProcess {
 public:
  /// Throws CompilerFailure.
  explicit CompilerProcess(const std::string& program);
  CompilerProcess(const CompilerProcess&) = delete;
  CompilerProcess& operator=(const CompilerProcess&) = delete;
  /// Kills and reaps the process.
  ~CompilerProcess();

  /// Sends a request and waits for the reply, or until `stop` is requested. Throws CompilerFailure.
  std::string exchange(std::string_view request, const std::stop_token& stop);

  /// Whether the process has gone, between two exchanges.
  bool hasEnded() const;

  /// For a forked child: leaves the process to the parent.
  void disown();

 private:
  /// Returns how the process ended, if that is known.
  std::string reap();

  FileDescriptor socket_;
  pid_t id_ = 0;  ///< 0 once reaped or disowned
};

}  // namespace lockstep
