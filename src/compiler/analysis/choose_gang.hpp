#pragma once

#include <array>

#include <llvm/IR/PassManager.h>

#include "compiler/analysis/gang.hpp"
#include "compiler/analysis/vector_machine.hpp"

namespace lockstep {

/// The rectangle that gangs have to cover: a work-group, or the whole range.
struct GangField {
  std::array<uint64_t, 2> size{};  ///< 0 where it is not known
  unsigned lanes = 1;
  unsigned mostItems = 1;  ///< in one gang
  bool foldsRows = true;   ///< a vector may hold several rows

  /// One vector that wastes few lanes. It serves wherever a larger gang cannot.
  [[nodiscard]] Gang smallestGang() const;
};

struct GangChoice {
  Gang best;
  Gang runnerUp;  ///< a gang of quite another size or form; `best` if there is none worth a try
  bool scalarMayWin = false;
  double cyclesPerItem = 0;
};

/// Weighs the sharing and the independent chains of a larger gang against its registers, its divergence, the items it
/// leaves uncovered and its compile time. Needs the form that normalizeControlFlow leaves.
GangChoice chooseGang(llvm::Function& region, const GangField& field, const VectorMachine& machine,
                      unsigned instructionBudget, llvm::FunctionAnalysisManager& analyses);

}  // namespace lockstep
