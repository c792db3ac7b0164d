#pragma once

#include "compiler/passes/make_item_function.hpp"

namespace lockstep {

/// What the item function's X, Y and Z count.
enum class Tiling : uint8_t {
  Free,       ///< the position in the whole range: groups are not observed, or follow from the position
  Groups,     ///< the local id
  FlatGroups  ///< X is the linear local id, so that a vector is a sub-group
};

Tiling chooseTiling(const ItemFunction& item, const KnownLaunch& known);

/// Computes the ids from the item function's parameters, in 32 bits where the launch allows it, so that
/// `a[(int)get_global_id(0) + 1]` stays a contiguous access. Runs before InstCombine, which would hide that.
/// With Tiling::Free and ids that need 64 bits, the group parameters hold the position that X, Y and Z count from.
void lowerWorkItemIds(llvm::Function& item, Tiling tiling, const KnownLaunch& known);

/// In a kernel with barriers all items of a group have private memory at once: a slot is a linear local id.
void useLocalIdsAsSlots(llvm::Function& item, Tiling tiling);

}  // namespace lockstep
