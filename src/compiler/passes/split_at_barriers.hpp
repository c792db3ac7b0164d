#pragma once

#include "compiler/check/hoist_guards.hpp"
#include "compiler/passes/lower_private_memory.hpp"

namespace lockstep {

/// All that is reachable from the kernel's start, or from one barrier, up to the next barriers.
struct Region {
  /// A value that is the same for the whole group, kept once across the barrier.
  struct Input {
    uint64_t offset = 0;
    llvm::Type* type = nullptr;
  };

  llvm::Function* function = nullptr;  ///< an item function
  llvm::SmallVector<Input, 4> inputs;  ///< in SavedIn; its predecessors leave them at the same offsets in SavedOut
  llvm::SmallVector<unsigned, 2> successors;
  bool mayFinish = false;
  HoistedGuards hoisted;

  /// What the gangs that lie inside the range run.
  [[nodiscard]] llvm::Function& usual() const { return hoisted.region != nullptr ? *hoisted.region : *function; }
};

/// An item that reaches the barrier in front of region n sets byte n of SavedOut.
struct Regions {
  std::vector<Region> list;
  uint64_t savedBytes = 0;
  /// The items of a group may wait at different barriers, or have finished. A region then runs only those that wait for
  /// it, and the first region that any item waits for has to run next.
  bool itemsMayPart = false;
};

/// Cuts an item function into regions. A value that is live across a barrier is recomputed if it follows from ids and
/// uniform values, kept once if it is uniform, and kept in item memory otherwise.
/// Needs:  no alloca, and the form that normalizeControlFlow leaves.
/// Leaves: `item` fit only to be deleted, unless it has no barrier and so is the only region.
Regions splitAtBarriers(llvm::Function& item, ItemMemory& memory);

}  // namespace lockstep
