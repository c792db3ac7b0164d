#pragma once

#include "compiler/analysis/gang.hpp"
#include "compiler/passes/lower_work_item_ids.hpp"

namespace lockstep {

struct GpuEntryPlan {
  const ItemFunction& item;
  const KnownLaunch& known;
  Tiling tiling;
  Gang gang;                     ///< the work-items of one thread
  llvm::Function* gangFunction;  ///< made by widen; null for a gang of one
  bool gangMayDecline;           ///< it has assumptions, or may stick out of the range
  Extent grain;                  ///< with Tiling::Free, the items of one block
};

/// Makes the PTX entry that protocol/gpu_variant.hpp describes. Its first parameter is the launch block.
llvm::Function* makeGpuEntry(llvm::Module& module, const KernelInfo& kernel, const GpuEntryPlan& plan);

}  // namespace lockstep
