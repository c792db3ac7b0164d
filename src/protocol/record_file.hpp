// The file in which a process leaves records for a tool that runs it: a sequence of headers, each with its payload.
// The process holds a shared flock() on the file for as long as it may write.
#pragma once

#include <cstddef>
#include <cstdint>

namespace lockstep {

struct RecordHeader {
  /// Written last. 0 stands for a record that was never finished, and for unused space.
  uint32_t kind;
  uint32_t payloadBytes;
};

/// With its header and padding. A payload is aligned as a 64-bit number.
inline size_t recordBytes(size_t payloadBytes) {
  return sizeof(RecordHeader) + (payloadBytes + 7) / 8 * 8;
}

/// The kind of a record that says that the disk had no room for some of the others.
inline constexpr uint32_t kRecordsLost = UINT32_MAX;

}  // namespace lockstep
