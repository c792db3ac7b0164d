// What a check has found in a kernel. Making one allocates nothing, as a launch may have millions.
#pragma once

#include <optional>
#include <string_view>

#include "protocol/check.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep {

class Memory;

enum class ObjectRole : uint8_t {
  None,
  Argument,
  Variable,
  ProgramVariables,  ///< all of them as one
  Buffer,            ///< that is no argument of this launch
  Svm,               ///< the same
  HostBlock,         ///< from the host's __malloc_ddr or __malloc_msmc
  HeapBlock,
  FreeHeap,  ///< a place in a heap that no block holds; it has no bytes
  Scratch,
};

/// What a pointer may move in.
struct CheckedObject {
  /// Whether `bytes` at `offset` lie in it.
  bool holds(int64_t offset, uint64_t bytes) const {
    return offset >= 0 && bytes <= size && static_cast<uint64_t>(offset) <= size - bytes;
  }
  bool contains(uint64_t address) const { return address - begin < size; }

  ObjectRole role = ObjectRole::None;
  std::string_view name;
  CheckSpace space = CheckSpace::Global;
  uint64_t begin = 0;  ///< its address; 0 for local and private memory, and for a constant variable
  uint64_t size = 0;
  bool isReadable = true;
  bool isWritable = true;
  Memory* memory = nullptr;  ///< for an argument that is a memory object
};

enum class FaultKind : uint8_t {
  InvalidPointer,
  OutOfBounds,
  ReadOnly,
  WriteOnly,
  Misaligned,
  ImageOutOfBounds,
  Race,
  UnwrittenRead,
  DivergentBarrier,
  UsedBeforeWait,
  MissingWait,
  LeakedChannel,
};

struct FaultAccess {
  const CheckSite* site = nullptr;  ///< in the traits of a variant of the launch's kernel
  Extent item{};                    ///< the global id
  bool hasItem = true;              ///< if not, `item` is just some work-item of the right group
  std::string_view action;          ///< a literal that stands in for the name of the site's kind, unless it is empty
};

struct Fault {
  FaultKind kind = FaultKind::OutOfBounds;
  FaultAccess access;
  std::optional<FaultAccess> other;  ///< that it conflicts with
  CheckedObject object;
  int64_t offset = 0;  ///< in the object; the address if there is none
  uint64_t size = 0;
  std::array<int32_t, 3> pixel{};  ///< for ImageOutOfBounds
  uint32_t arrived = 0;            ///< for DivergentBarrier: the work-items that reached it, if that is known
  uint32_t expected = 0;           ///< and those that should have
};

/// Why an access to an object is refused, if it is, alignment aside.
inline std::optional<FaultKind> refusalOf(const CheckedObject& object, int64_t offset, uint64_t size, bool reads,
                                          bool writes) {
  if (object.role == ObjectRole::None) return FaultKind::InvalidPointer;
  if (!object.holds(offset, size)) return FaultKind::OutOfBounds;
  if (writes && !object.isWritable) return FaultKind::ReadOnly;
  if (reads && !object.isReadable) return FaultKind::WriteOnly;
  return std::nullopt;
}

inline bool isRead(SiteKind kind) {
  return kind == SiteKind::Read || kind == SiteKind::AtomicRead || kind == SiteKind::AtomicUpdate;
}

inline bool isWrite(SiteKind kind) {
  return kind == SiteKind::Write || kind == SiteKind::AtomicWrite || kind == SiteKind::AtomicUpdate;
}

}  // namespace lockstep
