// The order in which a gang visits the blocks of a function: partial linearization (Moll and Hack, PLDI 2018), applied
// to each loop's body with the inner loops as single nodes. A uniform branch stays a branch. At a divergent branch the
// gang takes the earlier successor first, and the other waits. Whatever waits also tells where items reconverge.
#pragma once

#include <array>
#include <deque>
#include <vector>

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/STLFunctionalExtras.h>

#include "compiler/analysis/gang.hpp"

namespace llvm {
class BasicBlock;
class Function;
class Loop;
class LoopInfo;
class Value;
}  // namespace llvm

namespace lockstep {

struct FlowLevel;

struct FlowEdge {
  unsigned target = 0;
  unsigned next = 0;         ///< where the gang goes when items take this edge
  bool targetWaits = false;  ///< other items may already be waiting at the target
};

struct FlowNode {
  enum class Items : uint8_t { OfLevel, OfDominator, Own };

  /// For an inner loop or the `repeat` node, the header. For the `leave` node, the exit block, if any.
  llvm::BasicBlock* block = nullptr;
  FlowLevel* inner = nullptr;
  llvm::SmallVector<FlowEdge, 2> edges;  ///< in the order of the branch's successors
  unsigned dominator = 0;
  bool followsDominator = false;  ///< every item that runs the dominator comes here

  Items items = Items::OfLevel;
  unsigned skipTo = 0;      ///< with Items::Own, where the gang goes if no item is here
  GangBits maskBits = 0;    ///< along which the items here may differ in being active
  GangBits branchBits = 0;  ///< along which they may leave by different edges
  GangBits joinBits = 0;    ///< along which they may arrive by different edges or in different iterations
  bool diverged = false;    ///< a branch may have switched items off, so a segment's first item may be inactive
};

/// A function or the body of a loop: acyclic, in an order that keeps the nodes that one node dominates together.
struct FlowLevel {
  llvm::Loop* loop = nullptr;
  std::vector<FlowNode> nodes;  ///< ends with `repeat`, the back edge's target, and `leave`
  GangBits exitBits = 0;        ///< along which items may leave the loop in different iterations

  [[nodiscard]] unsigned repeat() const { return nodes.size() - 2; }
  [[nodiscard]] unsigned leave() const { return nodes.size() - 1; }
};

/// Needs the form that normalizeControlFlow leaves.
class GangFlow {
 public:
  using Dependence = llvm::function_ref<GangBits(const llvm::Value*)>;

  GangFlow(llvm::Function& function, const llvm::LoopInfo& loops);

  /// Plans the gang's path, given along which bits each branch condition and the function's entry mask differ.
  void plan(Dependence dependence, GangBits entryBits);

  [[nodiscard]] const FlowLevel& top() const { return levels_.front(); }
  [[nodiscard]] const FlowNode& node(const llvm::BasicBlock* block) const { return *nodeOfBlock_.lookup(block); }
  /// All blocks, each after those that reach it without a back edge.
  [[nodiscard]] const std::vector<llvm::BasicBlock*>& blocks() const { return blocks_; }

 private:
  FlowLevel& buildLevel(llvm::Loop* loop, llvm::BasicBlock* first, const llvm::LoopInfo& loops);

  std::deque<FlowLevel> levels_;
  llvm::DenseMap<const llvm::BasicBlock*, const FlowNode*> nodeOfBlock_;
  std::vector<llvm::BasicBlock*> blocks_;
};

}  // namespace lockstep
