#include "protocol/framing.hpp"

#include <sys/socket.h>

#include <cerrno>
#include <cstdint>

namespace lockstep {
namespace {

/// Repeats a `send` or `recv` until it has moved all the bytes.
template <class Byte, class Transfer>
bool transferAll(Transfer transfer, int socket, Byte* bytes, size_t size) {
  while (size > 0) {
    const ssize_t moved = transfer(socket, bytes, size, MSG_NOSIGNAL);
    if (moved < 0 && errno == EINTR) continue;
    if (moved <= 0) return false;
    bytes += moved;
    size -= moved;
  }
  return true;
}

}  // namespace

bool sendFrame(int socket, std::string_view bytes) {
  const uint64_t size = bytes.size();
  return transferAll(send, socket, reinterpret_cast<const char*>(&size), sizeof size) &&
         transferAll(send, socket, bytes.data(), bytes.size());
}

std::optional<std::string> receiveFrame(int socket) {
  uint64_t size = 0;
  if (!transferAll(recv, socket, reinterpret_cast<char*>(&size), sizeof size)) return std::nullopt;
  std::string bytes(size, '\0');
  if (!transferAll(recv, socket, bytes.data(), bytes.size())) return std::nullopt;
  return bytes;
}

}  // namespace lockstep
