#pragma once

#include <algorithm>
#include <cstdlib>
#include <optional>

#include "core/check/fault.hpp"

namespace lockstep {

/// The bytes that a transfer reads, or those that it writes: `lines` runs of `lineBytes`, `pitch` apart.
struct TransferSide {
  uint64_t lowest() const { return start + std::min<int64_t>(0, (lines - 1) * pitch); }
  /// From the lowest byte to the highest.
  uint64_t span() const { return (lines - 1) * std::abs(pitch) + lineBytes; }
  int64_t offsetOf(uint64_t address) const { return static_cast<int64_t>(address - objectBegin); }

  /// Whether one of its lines has a byte among these.
  bool meets(uint64_t address, uint64_t size) const {
    if (address >= lowest() + span() || address + size <= lowest()) return false;
    const uint64_t step = std::abs(pitch);
    if (address <= lowest() || step <= lineBytes) return true;
    const uint64_t inLine = (address - lowest()) % step;
    return inLine < lineBytes || inLine + size > step;
  }

  /// The start of its first line that shares a byte with `other`.
  std::optional<uint64_t> lineMeeting(const TransferSide& other) const {
    if (!other.meets(lowest(), span())) return std::nullopt;
    for (int64_t line = 0; line < lines; ++line) {
      if (other.meets(start + line * pitch, lineBytes)) return start + line * pitch;
    }
    return std::nullopt;
  }

  uint64_t start = 0;
  uint64_t lineBytes = 0;  ///< not 0
  int64_t lines = 1;       ///< the same
  int64_t pitch = 0;
  bool isWritten = false;
  FaultAccess call;
  CheckedObject object;
  uint64_t objectBegin = 0;  ///< for local and private memory too
};

}  // namespace lockstep
