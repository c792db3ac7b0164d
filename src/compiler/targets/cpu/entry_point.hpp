#pragma once

#include "compiler/analysis/gang.hpp"
#include "compiler/analysis/guard_bound.hpp"
#include "compiler/passes/lower_work_item_ids.hpp"
#include "compiler/passes/split_at_barriers.hpp"

namespace lockstep {

/// A region as code for gangs of one size: made by widen, or for a gang of one the region itself.
struct GangCode {
  llvm::Function* function = nullptr;
  Gang gang;
};

struct RegionCode {
  GangCode whole;     ///< for gangs that lie inside the range; may be missing, or decline
  GangCode fallback;  ///< for all other items; missing if there can be none
  std::optional<GuardBound> guard;

  /// The code that runs most items.
  [[nodiscard]] const GangCode& usual() const { return whole.function != nullptr ? whole : fallback; }
};

struct EntryPlan {
  const ItemFunction& item;
  const Regions& regions;
  llvm::ArrayRef<RegionCode> code;
  const KnownLaunch& known;
  Tiling tiling;
};

/// Makes the CpuEntry: the loops over a box's groups, the regions of each, and the gangs of each region.
/// The arena holds the local memory, and then the item memory.
llvm::Function* makeEntryPoint(llvm::Module& module, const KernelInfo& kernel, const EntryPlan& plan);

}  // namespace lockstep
