#pragma once

#include <llvm/IR/Function.h>

#include "protocol/check.hpp"

namespace lockstep {

/// What an instruction does through one of its pointers. A copy has two of these.
struct MemoryAccess {
  llvm::Instruction* instruction = nullptr;
  unsigned operand = 0;  ///< that is the pointer
  SiteKind kind = SiteKind::Read;
  llvm::Value* size = nullptr;  ///< in bytes
  llvm::Align alignment;

  [[nodiscard]] llvm::Value* pointer() const { return instruction->getOperand(operand); }
  [[nodiscard]] bool writes() const { return kind != SiteKind::Read && kind != SiteKind::AtomicRead; }
};

/// The loads, stores, atomics, copies and fills of a function, in the order of its blocks.
llvm::SmallVector<MemoryAccess> memoryAccessesOf(llvm::Function& function);

}  // namespace lockstep
