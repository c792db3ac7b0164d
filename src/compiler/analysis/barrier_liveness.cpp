#include "compiler/analysis/barrier_liveness.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Which values are better computed again. That keeps their strides visible, which saving them would not.
class RecomputeCosts {
 public:
  explicit RecomputeCosts(const ShapeAnalysis& shapes) {
    constexpr unsigned kMostInstructions = 48;
    for (BasicBlock* block : shapes.flow().blocks()) {
      for (const Instruction& instruction : *block) {
        const bool isUniform = shapes.dependence(&instruction) == 0;
        if (!isPure(instruction) || (!isUniform && !instruction.getType()->isIntOrPtrTy())) continue;
        unsigned cost = 1;
        for (const Value* operand : instruction.operand_values()) {
          if (!isa<Instruction>(operand)) continue;
          // A varying value may start from saved uniform ones. A uniform value is as cheap to save as they are.
          const bool isLeaf = !isUniform && shapes.dependence(operand) == 0;
          cost += isLeaf ? 0 : costs_.lookup_or(operand, kMostInstructions);
        }
        if (cost <= kMostInstructions) costs_[&instruction] = cost;
      }
    }
  }

  void require(Instruction& value, LiveValues& live) const {
    if (!costs_.contains(&value)) {
      live.saved.insert(&value);
      return;
    }
    if (!live.recomputed.insert(&value)) return;
    for (Value* operand : value.operand_values()) {
      if (auto* instruction = dyn_cast<Instruction>(operand)) require(*instruction, live);
    }
  }

 private:
  DenseMap<const Value*, unsigned> costs_;
};

}  // namespace

std::vector<LiveValues> findLiveValues(const ShapeAnalysis& shapes, ArrayRef<BasicBlock*> resumes) {
  std::vector<LiveValues> result(resumes.size());
  DenseMap<const BasicBlock*, LiveValues*> liveAt;
  for (const auto [block, live] : zip(resumes, result)) liveAt[block] = &live;
  const RecomputeCosts costs(shapes);

  for (BasicBlock* definer : shapes.flow().blocks()) {
    for (Instruction& value : *definer) {
      SmallVector<const BasicBlock*> pending;
      for (const Use& use : value.uses()) {
        const auto* phi = dyn_cast<PHINode>(use.getUser());
        pending.push_back(phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent());
      }
      SmallPtrSet<const BasicBlock*, 8> seen{definer};
      while (!pending.empty()) {
        const BasicBlock* block = pending.pop_back_val();
        if (!seen.insert(block).second) continue;
        append_range(pending, predecessors(block));
        if (LiveValues* live = liveAt.lookup(block)) costs.require(value, *live);
      }
    }
  }
  return result;
}

}  // namespace lockstep
