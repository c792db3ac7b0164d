// The bytes behind a memory object and its views, with a copy in each memory space that uses them.
#pragma once

#include <list>
#include <mutex>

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

  /// Brings the copy in `space` up to date. Writing makes all other copies stale.
  Address acquire(MemorySpace& space, Access access) { return isAlwaysOnHost_ ? homeAddress_ : move(space, access); }

  /// If so, acquire() takes no time.
  bool isAlwaysOnHost() const { return isAlwaysOnHost_; }

 private:
  struct Copy {
    MemorySpace* space;
    std::unique_ptr<Allocation> allocation;
    Address address;
    bool isCurrent = false;
  };

  Copy& copyIn(MemorySpace& space);
  void refresh(Copy& stale);
  Address addressAway(MemorySpace& space);
  Address move(MemorySpace& space, Access access);

  size_t bytes_;
  bool isAlwaysOnHost_ = false;
  MemorySpace* homeSpace_ = nullptr;  ///< the context's only space, if it has only one
  Address homeAddress_ = nullptr;
  std::unique_ptr<Allocation> hostAllocation_;  ///< in place of `copies_`, if always on the host
  std::mutex mutex_;
  std::list<Copy> copies_;
};

}  // namespace lockstep
