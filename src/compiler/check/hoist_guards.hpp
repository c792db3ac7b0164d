#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

class LlvmPasses;

/// A region without the guards that can be decided before its work-items start.
struct HoistedGuards {
  llvm::Function* region = nullptr;  ///< null if there are no such guards
  /// Whether they all pass for a rectangle of work-items. It takes the region's arguments with the first item, and then
  /// the X and Y of the last. It may say no where they would pass.
  llvm::Function* test = nullptr;
};

/// Needs the form that normalizeControlFlow leaves, and does not change `region`.
HoistedGuards hoistGuards(llvm::Function& region, LlvmPasses& passes);

}  // namespace lockstep
