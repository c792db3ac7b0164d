#pragma once

#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

/// Gives sub-groups independent forward progress: one that spins on an atomic lets the rest of its work-group run.
/// The kernel becomes a loop of turns with barriers between them. In a turn, each work-item that can go on runs to
/// its next pause, which is the atomic read of a waiting loop, a sub-group function, a barrier or the end.
/// That is slow, so a kernel without a waiting loop is left as it is.
/// Needs:  a kernel with all calls inlined, its variables promoted and loop invariants hoisted, before it is made an
///         item function.
void interleaveWaits(llvm::Function& kernel, LlvmPasses& passes);

}  // namespace lockstep
