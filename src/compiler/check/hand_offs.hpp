#pragma once

#include <llvm/ADT/DenseSet.h>

namespace llvm {
class Function;
class Instruction;
}  // namespace llvm

namespace lockstep {

/// Which accesses a lock or a flag may order. One item's access happens before another's, without a barrier, only if
/// the first goes on to release and the second has acquired. An atomic counts as either by its own memory order, or
/// by a fence on the proper side of it.
struct HandOffs {
  explicit HandOffs(const llvm::Function& item);

  llvm::DenseSet<const llvm::Instruction*> beforeRelease;
  llvm::DenseSet<const llvm::Instruction*> afterAcquire;
};

}  // namespace lockstep
