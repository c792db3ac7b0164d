#pragma once

#include <stdexcept>
#include <string>

namespace lockstep {

/// Ends a request, with its text in the build log. LLVM is built without exceptions: never throw from a callback of
/// LLVM's, such as a pass that a pass manager runs.
struct BuildError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Has `work` fill in a reply, whose log takes any error that it throws.
template <class Reply, class Work>
Reply replyOrLog(Work work) {
  Reply reply;
  try {
    work(reply);
  } catch (const std::runtime_error& error) {
    reply.log += "error: " + std::string(error.what()) + "\n";
  }
  return reply;
}

}  // namespace lockstep
