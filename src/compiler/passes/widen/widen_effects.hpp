// Instructions that each active item has to execute for itself: atomics and calls.
#pragma once

#include "compiler/passes/widen/gang_values.hpp"

namespace lockstep {

/// Runs the instruction once for each active item, in a loop.
void serialize(llvm::Instruction& instruction, const Mask& mask, GangValues& values);

/// Like serialize, but lanes that update one address are combined into one atomic operation first.
void widenAtomicUpdate(llvm::AtomicRMWInst& update, const Mask& mask, GangValues& values);

}  // namespace lockstep
