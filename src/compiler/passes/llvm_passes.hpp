#pragma once

#include <memory>

#include <llvm/ADT/StringMap.h>
#include <llvm/IR/PassManager.h>

namespace llvm {
class TargetMachine;
}

namespace lockstep {

/// Runs LLVM's own passes, and gives ours its analyses.
class LlvmPasses {
 public:
  /// Without a machine, costs are those of no particular target.
  explicit LlvmPasses(llvm::TargetMachine* machine);
  ~LlvmPasses();

  /// `pipeline` is in the syntax of `opt -passes`.
  void run(llvm::Function& function, llvm::StringRef pipeline);
  /// Removes what no exported symbol reaches.
  void removeUnused(llvm::Module& module);
  /// Holds nothing from earlier calls, since our passes do not say what they preserve.
  llvm::FunctionAnalysisManager& freshAnalyses();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

/// Brings a function into the form that the shape analysis needs: reducible, with branches as the only choices, and
/// each loop with one preheader, one latch and one exit block, through whose phis alone its values are used outside.
void normalizeControlFlow(llvm::Function& function, LlvmPasses& passes);

}  // namespace lockstep
