// The bytes behind a memory object and its views, with a copy in each memory space that uses them.
#pragma once

#include <list>
#include <mutex>

#include "core/context.hpp"
#include "core/mapping.hpp"
#include "core/profile/recorder.hpp"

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
  /// Shared virtual memory: `bytes` at `address`, within a mirrored allocation of `space` that serves all devices with
  /// memory of their own.
  Storage(MemorySpace& space, std::unique_ptr<Allocation> mirrored, Address address, size_t bytes);

  /// Where the copy in `space` is; that never changes. It is up to date only after acquire().
  Address address(MemorySpace& space) { return &space == homeSpace_ ? homeAddress_ : addressAway(space); }

  /// Brings the copy in `space` up to date. Writing makes all other copies stale.
  Address acquire(MemorySpace& space, Access access) {
    return isOnlyAtHome(space) ? homeAddress_ : move(space, access);
  }

  /// If so, acquire() takes no time.
  bool isReadyIn(MemorySpace& space) { return isOnlyAtHome(space) || needsNoMove(space); }
  bool isAlwaysOnHost() const { return isAlwaysOnHost_; }

  /// Gives a new storage its first contents. `to` has no address.
  void initialize(Pitched to, Pitched contents, const Extent& size);

  /// For writes that the checker cannot follow.
  void markAllWritten();

  /// These move only the mapping's box, to the host's copy and back. Devices may use the other bytes meanwhile.
  void map(const Mapping& mapping);
  void unmap(const Mapping& mapping);
  bool isMapped() const { return mappingCount_ != 0; }

  profile::Traffic& traffic() { return traffic_; }

 private:
  struct Copy {
    MemorySpace* space;
    std::unique_ptr<Allocation> allocation;
    Address address;
    bool isCurrent = false;

    Pitched box(const Mapping& part) const;
  };

  bool isOnlyAtHome(const MemorySpace& space) const {
    return isAlwaysOnHost_ || (&space == homeSpace_ && isOnlyHomeCurrent_);
  }
  Copy& copyIn(MemorySpace& space);
  Copy* findCopy(MemorySpace& space);
  Copy* findCurrent();
  /// One of the two is the host's.
  static void transfer(const Copy& to, const Copy& from, const Mapping& part);
  void refresh(Copy& stale);
  bool needsNoMove(MemorySpace& space);
  Address addressAway(MemorySpace& space);
  Address move(MemorySpace& space, Access access);

  size_t bytes_;
  bool isAlwaysOnHost_ = false;
  MemorySpace* homeSpace_ = nullptr;  ///< the context's only space, if it has only one
  Address homeAddress_ = nullptr;
  std::atomic<bool> isOnlyHomeCurrent_ = false;  ///< spares most commands the lock
  MemorySpace* mirroredSpace_ = nullptr;
  std::atomic<uint32_t> mappingCount_ = 0;
  std::unique_ptr<Allocation> hostAllocation_;  ///< in place of `copies_`, if always on the host
  std::shared_ptr<const void> written_;         ///< which of its bytes are, for the checker
  std::mutex mutex_;
  std::list<Copy> copies_;
  profile::Traffic traffic_;
};

}  // namespace lockstep
