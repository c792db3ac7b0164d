#include "compiler/analysis/gang_flow.hpp"

#include <algorithm>

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>

namespace lockstep {
namespace {

using namespace llvm;

/// The acyclic graph of one level, in which an inner loop's header stands for that loop.
class LevelGraph {
 public:
  LevelGraph(const Loop* loop, BasicBlock* first, const LoopInfo& loops) : loop_(loop), first_(first), loops_(loops) {}

  [[nodiscard]] Loop* innerLoop(const BasicBlock* block) const {
    Loop* loop = loops_.getLoopFor(block);
    return loop == loop_ ? nullptr : loop;
  }

  /// Null stands for the function's end.
  [[nodiscard]] SmallVector<BasicBlock*, 2> targets(BasicBlock* block) const {
    if (const Loop* inner = innerLoop(block)) return {inner->getUniqueExitBlock()};
    if (succ_empty(block)) return {nullptr};
    return SmallVector<BasicBlock*, 2>(successors(block));
  }

  [[nodiscard]] bool isInside(const BasicBlock* target) const {
    return target != nullptr && target != first_ && (loop_ == nullptr || loop_->contains(target));
  }

  [[nodiscard]] std::vector<BasicBlock*> topologicalOrder() const {
    std::vector<BasicBlock*> order;
    SmallPtrSet<BasicBlock*, 32> seen;
    SmallVector<std::pair<BasicBlock*, SmallVector<BasicBlock*, 2>>> stack{{first_, targets(first_)}};
    while (!stack.empty()) {
      if (stack.back().second.empty()) {
        order.push_back(stack.pop_back_val().first);
      } else if (BasicBlock* next = stack.back().second.pop_back_val(); isInside(next) && seen.insert(next).second) {
        stack.emplace_back(next, targets(next));
      }
    }
    std::ranges::reverse(order);
    return order;
  }

  /// Nodes for `order`, which must be topological, with their edges and dominators.
  [[nodiscard]] std::vector<FlowNode> nodesFor(const std::vector<BasicBlock*>& order) const {
    const unsigned repeat = order.size();
    DenseMap<const BasicBlock*, unsigned> position;
    for (const auto [index, block] : enumerate(order)) position[block] = index;
    std::vector<FlowNode> nodes(order.size() + 2);
    std::vector<bool> reached(nodes.size());
    for (unsigned index = 0; index < repeat; ++index) {
      nodes[index].block = order[index];
      for (const BasicBlock* block : targets(order[index])) {
        const unsigned target = isInside(block) ? position.lookup(block) : repeat + (block == first_ ? 0 : 1);
        nodes[index].edges.push_back({.target = target});
        unsigned dominator = index;
        for (unsigned other = nodes[target].dominator; reached[target] && other != dominator;) {
          unsigned& later = other > dominator ? other : dominator;
          later = nodes[later].dominator;
        }
        nodes[target].dominator = dominator;
        reached[target] = true;
      }
    }
    return nodes;
  }

 private:
  const Loop* loop_;
  BasicBlock* first_;
  const LoopInfo& loops_;
};

/// A preorder of the dominator tree. In it no path enters a node's subtree except through that node, however the gang
/// is diverted, so definitions still dominate their uses.
std::vector<BasicBlock*> dominanceOrder(const std::vector<FlowNode>& nodes) {
  const unsigned count = nodes.size() - 2;
  std::vector<SmallVector<unsigned, 2>> children(count);
  for (unsigned index = count - 1; index > 0; --index) children[nodes[index].dominator].push_back(index);
  std::vector<BasicBlock*> order;
  for (SmallVector<unsigned> stack{0}; !stack.empty();) {
    const unsigned index = stack.pop_back_val();
    order.push_back(nodes[index].block);
    stack.append(children[index]);
  }
  return order;
}

void markFollowers(std::vector<FlowNode>& nodes) {
  const unsigned end = nodes.size();
  std::vector<unsigned> postDominator(end, end);
  for (unsigned index = end - 2; index-- > 0;) {
    unsigned first = nodes[index].edges.front().target;
    unsigned second = nodes[index].edges.back().target;
    while (first != second) {
      unsigned& earlier = first < second ? first : second;
      earlier = postDominator[earlier];
    }
    postDominator[index] = first;
    if (first != end && nodes[first].dominator == index) nodes[first].followsDominator = true;
  }
}

/// The nodes at which some items wait while the gang is elsewhere, and along which bits those items differ.
struct Waiting {
  SmallVector<unsigned, 4> nodes;  // sorted
  GangBits bits = 0;

  void add(unsigned node) {
    auto* place = std::ranges::lower_bound(nodes, node);
    if (place == nodes.end() || *place != node) nodes.insert(place, node);
  }
};

class LevelPlanner {
 public:
  LevelPlanner(FlowLevel& level, GangFlow::Dependence dependence)
      : level_(level), dependence_(dependence), waiting_(level.nodes.size()), edgeCounts_(level.nodes.size()) {}

  void plan(GangBits entryBits, bool diverged) {
    for (FlowNode& node : level_.nodes) node.joinBits = 0;
    for (unsigned index = 0; index < level_.repeat(); ++index) route(index);
    const Waiting& leavers = waiting_[level_.repeat()];
    level_.exitBits = leavers.nodes.empty() ? 0 : leavers.bits;
    level_.nodes.back().joinBits |= level_.exitBits;

    for (unsigned index = 0; index < level_.leave(); ++index) {
      FlowNode& node = level_.nodes[index];
      chooseItems(index);
      node.maskBits = entryBits | level_.exitBits;
      node.diverged = diverged || level_.exitBits != 0 || node.items != FlowNode::Items::OfLevel;
      if (node.items == FlowNode::Items::OfDominator) node.maskBits = level_.nodes[node.dominator].maskBits;
      if (node.items == FlowNode::Items::Own) node.maskBits |= waiting_[index].bits;
      if (node.inner == nullptr) continue;
      LevelPlanner(*node.inner, dependence_).plan(node.maskBits, node.diverged);
      level_.nodes[node.edges.front().target].joinBits |= node.inner->nodes.back().joinBits;
    }
  }

 private:
  void route(unsigned index) {
    FlowNode& node = level_.nodes[index];
    const Waiting& here = waiting_[index];
    node.branchBits = 0;
    if (node.edges.size() == 2) {
      node.branchBits = dependence_(cast<BranchInst>(node.block->getTerminator())->getCondition());
    }
    for (FlowEdge& edge : node.edges) {
      ++edgeCounts_[edge.target];
      edge.targetWaits = is_contained(here.nodes, edge.target);
      if (edge.targetWaits) level_.nodes[edge.target].joinBits |= here.bits;

      Waiting all = here;
      all.add(edge.target);
      if (node.branchBits != 0) {
        for (const FlowEdge& other : node.edges) all.add(other.target);
      }
      edge.next = all.nodes.front();
      Waiting& there = waiting_[edge.next];
      for (const unsigned later : drop_begin(all.nodes)) there.add(later);
      if (all.nodes.size() > 1) there.bits |= here.bits | node.branchBits;
    }
  }

  void chooseItems(unsigned index) {
    FlowNode& node = level_.nodes[index];
    const bool uniformEntry = edgeCounts_[index] == 1 && level_.nodes[node.dominator].branchBits == 0;
    if (waiting_[index].nodes.empty()) {
      node.items = FlowNode::Items::OfLevel;
    } else if (index != level_.repeat() && (node.followsDominator || uniformEntry)) {
      node.items = FlowNode::Items::OfDominator;
    } else {
      node.items = FlowNode::Items::Own;
      node.skipTo = waiting_[index].nodes.front();
    }
  }

  FlowLevel& level_;
  GangFlow::Dependence dependence_;
  std::vector<Waiting> waiting_;
  std::vector<unsigned> edgeCounts_;
};

}  // namespace

GangFlow::GangFlow(Function& function, const LoopInfo& loops) {
  buildLevel(nullptr, &function.getEntryBlock(), loops);
}

FlowLevel& GangFlow::buildLevel(Loop* loop, BasicBlock* first, const LoopInfo& loops) {
  const LevelGraph graph(loop, first, loops);
  FlowLevel& level = levels_.emplace_back();
  level.loop = loop;
  level.nodes = graph.nodesFor(dominanceOrder(graph.nodesFor(graph.topologicalOrder())));
  markFollowers(level.nodes);
  for (FlowNode& node : drop_end(level.nodes, 2)) {
    if (Loop* inner = graph.innerLoop(node.block)) {
      node.inner = &buildLevel(inner, node.block, loops);
    } else {
      nodeOfBlock_[node.block] = &node;
      blocks_.push_back(node.block);
    }
  }
  if (loop != nullptr) {
    level.nodes[level.repeat()].block = first;
    level.nodes[level.leave()].block = loop->getUniqueExitBlock();
  }
  return level;
}

void GangFlow::plan(Dependence dependence, GangBits entryBits) {
  LevelPlanner(levels_.front(), dependence).plan(entryBits, false);
}

}  // namespace lockstep
