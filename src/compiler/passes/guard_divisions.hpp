#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

/// `divisor`, or 1 where the division would trap.
llvm::Value* safeDivisor(llvm::IRBuilder<>& builder, unsigned opcode, llvm::Value* dividend, llvm::Value* divisor);

/// Gives integer division by zero, and of the least value by -1, some result: OpenCL C forbids a trap.
/// Runs before any optimization, which would take such a division for unreachable.
void guardDivisions(llvm::Function& function);

}  // namespace lockstep
