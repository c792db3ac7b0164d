#pragma once

namespace lockstep {

/// Answers the requests of protocol/messages.hpp on standard input, until the client closes the socket or dies.
/// `arguments` are the program's own, with which it starts afresh after a crash.
[[noreturn]] void serve(char** arguments);

}  // namespace lockstep
