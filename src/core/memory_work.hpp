// The work of the commands that move or fill memory.
#pragma once

#include "core/memory.hpp"

namespace lockstep {

/// The corner and the pitches of a box in a memory object, or in memory that the application points to.
class Location {
 public:
  Location(Memory& memory, size_t offset, size_t rowPitch = 0, size_t slicePitch = 0)
      : memory_(memory), offset_(offset), rowPitch_(rowPitch), slicePitch_(slicePitch) {}
  explicit Location(const void* pointer, size_t offset = 0, size_t rowPitch = 0, size_t slicePitch = 0)
      : pointer_(static_cast<Address>(const_cast<void*>(pointer))),
        offset_(offset),
        rowPitch_(rowPitch),
        slicePitch_(slicePitch) {}
  /// A pointer that may lie in shared virtual memory.
  Location(const SvmHeap& svm, const void* pointer);

  /// Null for a pointer.
  Memory* memory() const { return memory_.get(); }
  size_t offset() const { return offset_; }
  /// Null for plain memory of the host.
  Storage* storage() const { return memory_ ? &memory_->storage() : mirrored_.get(); }
  Mapping mapping(const Extent& size, cl_map_flags flags) const {
    return {storageOffset(), rowPitch_, slicePitch_, size, flags};
  }
  /// Whether the boxes of `size` here and at `other` share a byte. Both are in memory objects.
  bool overlaps(const Location& other, const Extent& size) const;

  /// The box as the stream's device sees it.
  Pitched acquire(Stream& stream, Access access) const;
  bool needsNoMove(Stream& stream) const {
    return storage() == nullptr || storage()->isReadyIn(stream.device().memory());
  }

 private:
  size_t storageOffset() const { return (memory_ ? memory_->storageOffset() : 0) + offset_; }

  Ref<Memory> memory_;
  std::shared_ptr<Storage> mirrored_;
  Address pointer_ = nullptr;
  size_t offset_;
  size_t rowPitch_;
  size_t slicePitch_;
};

/// Adds the record of a command that covers a box of `size`.
profile::CommandRecord* recordTransfer(profile::CommandRecord command, const Extent& size);

class CopyWork {
 public:
  CopyWork(Location to, Location from, const Extent& size) : to_(std::move(to)), from_(std::move(from)), size_(size) {}
  void run(Stream& stream) const;
  bool isBrief(Stream& stream) const;
  profile::CommandRecord* record(const profile::CommandRecord& command) const { return recordTransfer(command, size_); }
  void attribute(profile::CommandRecord& command) const;

 private:
  Location to_;
  Location from_;
  Extent size_;
};

class FillWork {
 public:
  FillWork(Location to, const Extent& size, std::span<const std::byte> pattern);
  void run(Stream& stream) const;
  bool isBrief(Stream& stream) const;
  profile::CommandRecord* record(const profile::CommandRecord& command) const { return recordTransfer(command, size_); }

 private:
  Location to_;
  Extent size_;
  std::array<std::byte, kMaxTypeAlignment> pattern_;
  size_t patternBytes_;
};

struct MapWork {
  Location place;
  Mapping mapping;

  void run(Stream& stream) const {
    stream.drain();
    place.storage()->map(mapping);
  }
  bool isBrief(Stream& /*stream*/) const { return place.storage()->isAlwaysOnHost(); }
  profile::CommandRecord* record(const profile::CommandRecord& command) const {
    return recordTransfer(command, mapping.size);
  }
  void attribute(profile::CommandRecord& command) const;
};

struct UnmapWork {
  Location place;
  Mapping mapping;

  void run(Stream& /*stream*/) const { place.storage()->unmap(mapping); }
  bool isBrief(Stream& /*stream*/) const { return !mapping.writes() || place.storage()->isAlwaysOnHost(); }
};

struct MigrateWork {
  std::vector<Ref<Memory>> objects;
  bool toHost;

  void run(Stream& stream) const;
  bool isBrief(Stream& stream) const;
};

/// For commands that only have a place in the order.
struct NoWork {
  void run(Stream& /*stream*/) const {}
  static bool isBrief(Stream& /*stream*/) { return true; }
};

/// A launch of no work-items, or a map of memory that the host has anyway.
struct CountedNoWork : NoWork {
  uint32_t kernel = 0;
  uint64_t bytes = 0;

  profile::CommandRecord* record(profile::CommandRecord command) const {
    command.kernel = kernel;
    return recordTransfer(command, {bytes, 1, 1});
  }
};

}  // namespace lockstep
