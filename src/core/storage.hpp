// The bytes behind a memory object and its views, with a copy in each memory space that uses them.
#pragma once

#include <mutex>
#include <vector>

#include "core/context.hpp"

namespace lockstep {

enum class Access : uint8_t {
  Read,
  Write,  ///< may read as well
};

class Storage {
 public:
  /// `hostBytes`, unless null, is the application's memory and serves as the host's copy.
  /// Allocates at once if the context has one memory space, so that a lack of memory shows at creation.
  Storage(const Context& context, size_t bytes, Address hostBytes);

  /// Where the copy in `space` is; that never changes. It is up to date only after acquire().
  Address address(MemorySpace& space) { return &space == homeSpace_ ? homeAddress_ : addressAway(space); }

  /// Has `stream` bring the copy in `space` up to date. That is the space of the stream's device, or the host's.
  Address acquire(Stream& stream, MemorySpace& space, Access access) {
    return isAlwaysOnHost_ ? homeAddress_ : move(stream, space, access);
  }

  /// The host's copy, to be filled before any command uses the storage.
  Address initialContents();

 private:
  struct Copy {
    MemorySpace* space;
    std::unique_ptr<Allocation> allocation;
    Address address;
    bool isCurrent = false;
  };

  Copy& copyIn(MemorySpace& space);
  Address addressAway(MemorySpace& space);
  Address move(Stream& stream, MemorySpace& space, Access access);

  size_t bytes_;
  bool isAlwaysOnHost_;
  MemorySpace* homeSpace_ = nullptr;  ///< the context's only space, if it has only one
  Address homeAddress_ = nullptr;
  std::mutex mutex_;
  std::vector<Copy> copies_;
};

}  // namespace lockstep
