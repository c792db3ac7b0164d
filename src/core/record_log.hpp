// Leaves records for the tool that runs this process; see tools/observed_run.hpp. They are written straight into a
// mapped file, so they outlast a crash and need no flush.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/spin.hpp"
#include "protocol/record_file.hpp"

namespace lockstep {

/// Keep it within perProcess(), so that a forked child gets a file of its own. Any number of threads may call it.
class RecordLog {
 public:
  /// Makes no file before the first record.
  explicit RecordLog(std::string folder) : folder_(std::move(folder)) {}

  /// The payload is `head` and then `tail`, and `kind` is not 0. Returns the payload in the file, which may be changed
  /// for as long as the process lives, or null if there is no room on the disk.
  std::byte* append(uint32_t kind, std::string_view head, std::string_view tail = {}) noexcept;

  template <class T>
    requires std::is_trivially_copyable_v<T>
  T* appendValue(uint32_t kind, const T& value, std::string_view tail = {}) noexcept {
    return reinterpret_cast<T*>(append(kind, {reinterpret_cast<const char*>(&value), sizeof value}, tail));
  }

 private:
  bool mapSegment(size_t leastBytes);

  std::string folder_;
  BriefMutex mutex_;
  std::string path_;
  size_t fileBytes_ = 0;
  std::span<std::byte> segment_;
  std::span<std::byte> unused_;    ///< the end of the segment
  RecordHeader* spare_ = nullptr;  ///< kept for kRecordsLost
};

}  // namespace lockstep
