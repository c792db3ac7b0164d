#pragma once

#include <array>

#include "compiler/check/memory_accesses.hpp"
#include "compiler/check/provenance.hpp"

namespace lockstep {

/// An access with its guard in front of it. A call that takes its pointer is suppressed along with it.
struct GuardedAccess : MemoryAccess {
  uint32_t site = 0;
  llvm::Value* object = nullptr;  ///< the id, as an i64
};

/// Instruments an item function for the checker.
/// Needs:  what promoteKeepingFaults leaves, with the id primitives not yet lowered.
/// Leaves: a guard in front of each access that may be faulty, and the hooks in front of calls to the DSP's services.
class GuardPlacer {
 public:
  GuardPlacer(const ItemFunction& item, const KernelInfo& kernel, CheckTraits& traits);

  llvm::SmallVector<GuardedAccess> run();

  /// Returns the number of a new site at the instruction's place in the source.
  uint32_t addSite(const llvm::Instruction& instruction, CheckSite site);
  /// What the hooks get. These stand at the function's start.
  [[nodiscard]] llvm::Value* context() const { return context_; }
  [[nodiscard]] const std::array<llvm::Value*, 3>& globalId() const { return globalId_; }

 private:
  llvm::CallInst* guard(const MemoryAccess& access, const Whereabouts& place);
  void announce(llvm::CallInst& service);

  llvm::Function& item_;
  CheckTraits& traits_;
  llvm::Value* context_;
  std::array<llvm::Value*, 3> globalId_{};
  Provenance provenance_;
};

}  // namespace lockstep
