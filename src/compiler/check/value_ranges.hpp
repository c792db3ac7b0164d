#pragma once

#include <deque>
#include <map>

#include <llvm/Analysis/InstSimplifyFolder.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/check/intervals.hpp"
#include "compiler/passes/recomputer.hpp"

namespace lockstep {

/// Emits code that bounds a region's integers over a rectangle of work-items and all iterations of its loops, before
/// any of them runs. It takes into account the comparisons that lead to a block.
class ValueRanges {
 public:
  /// `region` has the form that normalizeControlFlow leaves. The code goes to the end of `test`'s only block. That has
  /// the region's parameters, with the rectangle's first item, and then the X and Y of its last.
  ValueRanges(llvm::Function& region, llvm::Function& test);

  Interval rangeIn(llvm::Value* value, llvm::BasicBlock& block) { return rangeOf(value, scopeOf(block)); }
  /// An i1 that is true only if no item gets to the block.
  llvm::Value* isSkipped(llvm::BasicBlock& block) { return isSkipped(scopeOf(block)); }
  /// Whether all items have one value, which is known before they start.
  bool isUniform(const llvm::Value* value);

  llvm::IRBuilderBase& builder() { return builder_; }

 private:
  struct Fact {
    llvm::Value* value = nullptr;
    llvm::CmpInst::Predicate predicate = llvm::CmpInst::ICMP_EQ;
    llvm::Value* bound = nullptr;
  };
  /// Where these facts hold, and those of the parent.
  struct Scope {
    Scope* parent = nullptr;
    llvm::SmallVector<Fact, 2> facts;
    llvm::DenseMap<const llvm::Value*, Interval> ranges;
    llvm::Value* skipped = nullptr;
  };
  /// What the test at a loop's end says about its counter.
  struct LoopBound {
    const llvm::PHINode* counter = nullptr;
    Interval values;
    Interval repeats;  ///< how often the loop may have gone round
  };

  Scope& scopeOf(llvm::BasicBlock& block);
  Scope& scopeOfEdge(llvm::BasicBlock& from, const llvm::BasicBlock& to);
  Scope& scopeWhere(llvm::Value* condition, bool outcome, Scope& parent);
  llvm::Value* isSkipped(Scope& scope);

  Interval rangeOf(llvm::Value* value, Scope& scope);
  Interval narrowed(Interval range, const llvm::Value* value, Scope& scope);
  void apply(Interval& range, llvm::CmpInst::Predicate predicate, Interval bound, unsigned width);
  Interval ofInstruction(llvm::Instruction& instruction, Scope& scope);
  Interval ofArithmetic(llvm::BinaryOperator& operation, Scope& scope);
  Interval ofExtreme(llvm::Instruction& call, Scope& scope);
  Interval ofPhi(llvm::PHINode& phi);

  Interval startOf(llvm::PHINode& phi, const llvm::Loop& loop);
  Interval stepTo(llvm::Value* value, const llvm::PHINode& phi, const llvm::Loop& loop);
  LoopBound boundOf(const llvm::Loop& loop);
  LoopBound boundFrom(const Fact& fact, llvm::PHINode& counter, const llvm::Loop& loop);

  llvm::Function& region_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::IRBuilder<llvm::InstSimplifyFolder> builder_;
  llvm::IRBuilder<> copier_;
  Recomputer uniforms_;
  IntervalMath math_;
  std::deque<Scope> scopes_;  ///< the first has no facts
  llvm::DenseMap<const llvm::BasicBlock*, Scope*> scopeOfBlock_;
  std::map<std::tuple<const llvm::Value*, bool, const Scope*>, Scope*> scopeOfCondition_;
  llvm::DenseMap<const llvm::Value*, bool> isUniform_;
  llvm::DenseMap<const llvm::Value*, Interval> everywhere_;  ///< of ids, uniform values and phis, before any fact
  llvm::DenseMap<const llvm::Loop*, LoopBound> bounds_;
  unsigned depth_ = 0;
  unsigned work_ = 0;
};

}  // namespace lockstep
