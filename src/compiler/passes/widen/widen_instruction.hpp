#pragma once

#include "compiler/passes/widen/widen_memory.hpp"

namespace lockstep {

/// Emits what the active items of a gang do for any instruction but a phi or a terminator.
void widenInstruction(llvm::Instruction& instruction, const Mask& mask, GangValues& values, MemoryWidener& memory);

}  // namespace lockstep
