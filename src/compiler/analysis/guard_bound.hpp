#pragma once

#include <optional>

namespace llvm {
class Function;
class Value;
}  // namespace llvm

namespace lockstep {

/// Items whose X is past `bound` do nothing that the first gang does not do as well.
struct GuardBound {
  llvm::Value* bound = nullptr;  ///< computed by pure instructions from uniform parameters
  bool isSigned = false;
  bool inclusive = false;
};

/// Finds the `x < n` or `x == n` that guards all of a region's own work.
std::optional<GuardBound> findGuardBound(llvm::Function& region);

}  // namespace lockstep
