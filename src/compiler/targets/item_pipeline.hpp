#pragma once

#include "compiler/passes/llvm_passes.hpp"
#include "compiler/passes/lower_work_item_ids.hpp"
#include "compiler/passes/split_vectors.hpp"
#include "compiler/passes/unroll_loops.hpp"

namespace lockstep {

/// The steps that all targets share: from a spir64 kernel to an optimized item function, and what follows widening.
class ItemPipeline {
 public:
  /// Gives the module to `machine`.
  ItemPipeline(llvm::Module& module, const KernelInfo& kernel, const CodeSpec& spec, llvm::TargetMachine& machine,
               bool optimize);

  /// `foldConstants` supplies the primitives that are constants of the target. `prepareKernel` sees the inlined kernel.
  void makeItem(llvm::function_ref<void(llvm::Function&)> foldConstants,
                llvm::function_ref<void(llvm::Function&)> prepareKernel);
  /// With `rowSteps` above 1, vectors are split and walks along rows are unrolled by that many steps.
  void optimizeItem(unsigned rowSteps, BarrierCost barriers);

  void specialize(llvm::Function& function) const;
  void tidy(llvm::Function& function);
  void prepareLoops(llvm::Function& function);
  /// Inlines the item or gang functions that the entry point calls, and deletes them.
  void assemble(llvm::Function& entry);
  void optimizeAssembled(llvm::Function& function);

  /// The traits that do not depend on the target. `code` is all that reads the launch block.
  [[nodiscard]] VariantTraits commonTraits(llvm::ArrayRef<llvm::Function*> code, Floats floats) const;

  [[nodiscard]] const ItemFunction& item() const { return item_; }
  [[nodiscard]] Tiling tiling() const { return tiling_; }
  [[nodiscard]] const KnownLaunch& known() const { return known_; }
  [[nodiscard]] bool isTuned() const { return tuned_; }
  [[nodiscard]] bool isHandVectorized() const { return census_.isHandVectorized(); }
  LlvmPasses& passes() { return passes_; }

 private:
  void inlineKernel(llvm::function_ref<void(llvm::Function&)> foldConstants,
                    llvm::function_ref<void(llvm::Function&)> prepareKernel);
  void placeGuards();
  void afterUnrolling();

  llvm::Module& module_;
  const KernelInfo& kernel_;
  KnownLaunch known_;
  LlvmPasses passes_;
  bool optimize_;
  bool tuned_;
  uint32_t checks_;
  CheckTraits checkTraits_;
  VectorCensus census_;
  ItemFunction item_;
  Tiling tiling_ = Tiling::Free;
};

}  // namespace lockstep
