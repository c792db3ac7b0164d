// Which bytes of buffers and of shared virtual memory hold a value. They are known by their addresses on the host, so
// all views of them agree. Memory that is not tracked counts as written.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "protocol/launch_block.hpp"

namespace lockstep {

struct Pitched;

/// A bit for each byte of one allocation. Addresses outside it are ignored.
class WrittenBytes {
 public:
  WrittenBytes(uint64_t begin, uint64_t size);

  /// Null unless the checker looks for reads of unwritten memory. Tracking ends with the last owner.
  static std::shared_ptr<WrittenBytes> track(const void* begin, uint64_t size);
  /// The tracked allocations that still have an unwritten byte, by address.
  static std::vector<std::shared_ptr<WrittenBytes>> incomplete();

  uint64_t begin() const { return begin_; }
  uint64_t end() const { return end_; }
  bool isComplete() const { return unwrittenCount_.load(std::memory_order_relaxed) == 0; }

  void mark(uint64_t address, uint64_t size);
  void unmark(uint64_t address, uint64_t size);
  /// The first of these bytes that is written, or that is not.
  std::optional<uint64_t> find(uint64_t address, uint64_t size, bool written) const;

 private:
  /// Calls `visit(word, bits, firstAddress)` until it returns false.
  template <class Visit>
  void forEachWord(uint64_t address, uint64_t size, Visit visit) const;

  uint64_t begin_;
  uint64_t end_;
  std::atomic<uint64_t> unwrittenCount_;
  std::unique_ptr<uint64_t, void (*)(void*)> words_;
};

void markWritten(const void* address, uint64_t size);
void markWritten(const Pitched& box, const Extent& size);
/// A copy leaves its target as written or unwritten as its source is.
void copyWritten(const void* to, const void* from, uint64_t size);
void copyWritten(const Pitched& to, const Pitched& from, const Extent& size);

}  // namespace lockstep
