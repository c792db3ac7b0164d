#pragma once

#include <memory>

#include "protocol/messages.hpp"

namespace llvm {
class Function;
class TargetMachine;
}  // namespace llvm

namespace lockstep {

/// Throws BuildError if the architecture is none that kernels can be built for.
std::unique_ptr<llvm::TargetMachine> makePtxMachine(const GpuTarget& gpu);

/// The number in a name such as sm_90.
unsigned architectureOf(const llvm::TargetMachine& machine);

/// Caps the registers of each thread, unless `registers` is 0 or more than the entry's largest block could have.
void limitRegisters(llvm::Function& entry, uint64_t registers);

}  // namespace lockstep
