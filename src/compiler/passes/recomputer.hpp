#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

/// Computes values again somewhere else, by copying the pure instructions between them and the values it was given.
class Recomputer {
 public:
  enum Mode : bool {
    Repeated,     ///< the work-item has computed the value before
    Speculative,  ///< it may never do so: the copy must neither trap nor be poison
  };

  Recomputer(llvm::IRBuilder<>& builder, Mode mode) : builder_(builder), mode_(mode) {}

  void give(const llvm::Value* original, llvm::Value* here) { known_[original] = here; }
  llvm::Value* compute(llvm::Value* original);

 private:
  llvm::IRBuilder<>& builder_;
  Mode mode_;
  llvm::DenseMap<const llvm::Value*, llvm::Value*> known_;
};

}  // namespace lockstep
