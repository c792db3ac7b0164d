// Talks to lockstep-compiler. Each concurrent request gets a process of its own, which stays while requests keep
// coming.
#pragma once

#include <stop_token>
#include <string>

#include "core/compiler_process.hpp"
#include "protocol/messages.hpp"
#include "protocol/serialization.hpp"

namespace lockstep {

const std::string& compilerPath();

/// Changes whenever the compiler's program, which holds the built-ins, is replaced. Starts no process.
const std::string& compilerIdentity();

/// Throws CompilerFailure.
std::string exchangeWithCompiler(std::string_view request, const std::stop_token& stop);

/// A reply whose request failed has the reason in its log, also if the compiler was killed.
template <class SomeRequest>
typename SomeRequest::Reply askCompiler(const SomeRequest& request, const std::stop_token& stop = {}) {
  using Reply = typename SomeRequest::Reply;
  try {
    auto reply = deserialize<Reply>(exchangeWithCompiler(serialize(Request(request)), stop));
    if (!reply) throw CompilerFailure("the compiler's reply is not understood; is it from another release?");
    return std::move(*reply);
  } catch (const CompilerFailure& failure) {
    return Reply{.log = std::string("error: ") + failure.what() + '\n'};
  }
}

}  // namespace lockstep
