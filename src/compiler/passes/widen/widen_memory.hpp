#pragma once

#include "compiler/analysis/access_groups.hpp"
#include "compiler/analysis/vector_machine.hpp"
#include "compiler/passes/widen/gang_values.hpp"

namespace lockstep {

/// Emits a gang's plain loads and stores, each in the cheapest form that its address allows.
class MemoryWidener {
 public:
  /// `guesses` has the likely shapes of the addresses whose proven ones are of no use.
  MemoryWidener(GangValues& values, const ShapeAnalysis& guesses, const VectorMachine& machine)
      : values_(values), guesses_(guesses), machine_(machine), groups_(values.shapes()) {}

  void widen(llvm::Instruction& access, const Mask& mask);

 private:
  void widenItemwise(llvm::Instruction& access, const Mask& mask);
  void widenGroup(const AccessGroup& group, const Mask& mask);
  void prefetchLaterIteration(llvm::Instruction& load);

  GangValues& values_;
  const ShapeAnalysis& guesses_;
  const VectorMachine& machine_;
  AccessGroups groups_;
};

}  // namespace lockstep
