#pragma once

namespace llvm {
class Function;
}

namespace lockstep {

/// The values of the primitives that builtins/primitives.h calls constants of the target.
struct TargetConstants {
  bool hasFma = false;
  bool hasScale = false;
  bool computesHalf = false;
  bool hasApproximations = false;
  bool ordersCheaply = false;
  bool hasItemThreads = false;
  bool reducesWords = false;
  unsigned estimateBits = 0;
  unsigned subGroupWidth = 0;
};

/// Folds those primitives, and decides for good which products are fused with their sums, so that every variant of a
/// kernel rounds alike.
void foldTargetConstants(llvm::Function& function, const TargetConstants& target);

}  // namespace lockstep
