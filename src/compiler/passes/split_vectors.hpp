#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace llvm {
class Type;
}

namespace lockstep {

/// Splits `floatN` and the like into components, so that each becomes a vector across work-items.
void splitVectors(llvm::Function& item, LlvmPasses& passes);

/// Whether the type fills much of a register as it is.
bool isWideVector(const llvm::Type& type);

/// Tells whether most of a kernel's work is on wide vectors.
class VectorCensus {
 public:
  /// To be called before inlining: a built-in may take a vector apart, which says nothing about its caller.
  void count(llvm::Function& function);
  [[nodiscard]] bool isHandVectorized() const { return wide_ > 2 * narrow_; }

 private:
  double wide_ = 0;
  double narrow_ = 0;
};

/// Replaces copies and fills of known size with loads and stores, which a gang can do together.
void expandMemoryIntrinsics(llvm::Function& item);

}  // namespace lockstep
