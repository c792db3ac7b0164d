// A frame on a stream socket is a 64-bit length and that many bytes. Both calls block, and neither raises SIGPIPE.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace lockstep {

/// False if the other end has gone.
[[nodiscard]] bool sendFrame(int socket, std::string_view bytes);

/// Nothing if the other end has gone.
std::optional<std::string> receiveFrame(int socket);

}  // namespace lockstep
