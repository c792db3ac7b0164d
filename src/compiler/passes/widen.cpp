#include "compiler/passes/widen.hpp"

#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/promote_locally.hpp"
#include "compiler/passes/widen/check_assumptions.hpp"
#include "compiler/passes/widen/widen_instruction.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Function* declareGangFunction(Function& item) {
  LLVMContext& context = item.getContext();
  SmallVector<Type*> parameters(item.getFunctionType()->params());
  parameters.append(2, Type::getInt32Ty(context));
  auto* type = FunctionType::get(Type::getInt1Ty(context), parameters, false);
  Function* gang = Function::Create(type, GlobalValue::InternalLinkage, item.getName() + ".gang", item.getParent());
  gang->setAttributes(item.getAttributes());
  return gang;
}

/// Whether a branch around the block would cost about as much as running it with no active item.
bool isCheaperThanSkipping(const FlowLevel& level, unsigned index, const GangValues& values) {
  constexpr unsigned kMostCopies = 24;
  const FlowNode& node = level.nodes[index];
  if (index >= level.repeat() || node.inner != nullptr || node.edges.size() != 1) return false;
  const unsigned target = node.edges.front().target;
  const BasicBlock* from = node.block->getSinglePredecessor();
  if (level.nodes[target].dominator == index || (from != nullptr && hasBranchWeightMD(*from->getTerminator())))
    return false;
  const auto isCheap = [&](const Instruction& instruction) {
    if (const Value* pointer = getLoadStorePointerOperand(&instruction)) {
      const std::optional<int64_t> stride = laneStride(values.shapes().shape(pointer), values.gang());
      return !instruction.isAtomic() && stride && AbsoluteValue(*stride) <= sizeof(double);
    }
    return !instruction.mayHaveSideEffects() && !instruction.isIntDivRem();
  };
  return node.block->size() * values.gang().parts() <= kMostCopies && all_of(*node.block, isCheap);
}

/// Phis and the masks of blocks are variables that each incoming edge assigns for its items. That is right in whatever
/// order the gang takes the edges, and the variables become SSA values at the end.
class FlowWidener {
 public:
  FlowWidener(const ShapeAnalysis& shapes, const VectorMachine& machine, SlowInstructions* slow)
      : shapes_(shapes),
        guesses_(shapes.function(), shapes.gang(), {.optimism = Optimism::Unchecked}),
        function_(declareGangFunction(shapes.function())),
        builder_(function_->getContext()),
        values_(shapes, builder_, slow),
        memory_(values_, guesses_, machine) {}

  Function* run() {
    builder_.SetInsertPoint(newBlock());
    for (const Argument& argument : shapes_.function().args()) {
      values_.define(argument, Copies{.values = {function_->getArg(argument.getArgNo())}});
    }
    if (!shapes_.assumptions().empty()) {
      BasicBlock* holds = newBlock();
      BasicBlock* fails = newBlock();
      builder_.CreateCondBr(checkAssumptions(shapes_, *function_, builder_), holds, fails,
                            MDBuilder(builder_.getContext()).createLikelyBranchWeights());
      IRBuilder<>(fails).CreateRet(builder_.getFalse());
      builder_.SetInsertPoint(holds);
    }
    emitLevel(shapes_.flow().top(), entryMask());
    builder_.CreateRet(builder_.getTrue());
    for (AllocaInst* variable : variables_) promoteLocally(*variable);
    return function_;
  }

 private:
  struct LevelState {
    const FlowLevel& level;
    std::vector<BasicBlock*> starts;
    std::vector<Mask> masks;
    std::vector<Copies> arrivals;  ///< the variables for the masks of nodes that have their own
  };

  BasicBlock* newBlock() { return BasicBlock::Create(function_->getContext(), "", function_); }

  Mask entryMask() {
    const Gang& gang = shapes_.gang();
    const GangBits bits = shapes_.options().entryBits;
    Mask mask{.bits = bits, .copies = values_.maskLayout(bits)};
    for (const unsigned item : itemsOver(mask.copies.bits)) {
      Value* inside = nullptr;
      for (const auto [dim, axis] : enumerate(std::array{gang.columnBits(), gang.rowBits()})) {
        if ((bits & axis) == 0) continue;
        Value* end = function_->getArg(shapes_.function().arg_size() + dim);
        if (mask.copies.vectors) end = builder_.CreateVectorSplat(gang.lanes, end);
        Value* id = values_.get(param(shapes_.function(), Param::X, dim), item, mask.copies.vectors);
        Value* before = builder_.CreateICmpULT(id, end);
        inside = inside == nullptr ? before : builder_.CreateAnd(inside, before);
      }
      mask.copies.values.push_back(inside == nullptr ? builder_.getTrue() : inside);
    }
    return mask;
  }

  Copies newVariables(Copies layout, Type* element) {
    BasicBlock& entry = function_->getEntryBlock();
    for ([[maybe_unused]] const unsigned item : itemsOver(layout.bits)) {
      variables_.push_back(
          IRBuilder<>(&entry, entry.begin()).CreateAlloca(layout.vectors ? values_.vectorOf(element) : element));
      layout.values.push_back(variables_.back());
    }
    return layout;
  }

  Value* read(Value* variable) { return builder_.CreateLoad(cast<AllocaInst>(variable)->getAllocatedType(), variable); }

  Copies read(Copies variables) {
    for (Value*& value : variables.values) value = read(value);
    return variables;
  }

  /// Keeps an old value from being carried around a loop.
  void clear(const Copies& variables, bool toFalse) {
    for (Value* variable : variables.values) {
      Type* type = cast<AllocaInst>(variable)->getAllocatedType();
      builder_.CreateStore(toFalse ? Constant::getNullValue(type) : PoisonValue::get(type), variable);
    }
  }

  const Copies& variablesOf(const PHINode& phi) {
    if (!phis_.contains(&phi)) phis_[&phi] = newVariables(values_.layoutOf(phi), phi.getType());
    return phis_[&phi];
  }

  void assignMask(const Copies& variables, const Mask& mask, bool adds) {
    for (const unsigned item : itemsOver(variables.bits)) {
      Value* active = values_.active(mask, item, variables.vectors);
      builder_.CreateStore(adds ? builder_.CreateOr(read(variables.at(item)), active) : active, variables.at(item));
    }
  }

  void assignPhis(const BasicBlock& from, const BasicBlock& to, const Mask& mask, bool keepsOthers) {
    for (const PHINode& phi : to.phis()) {
      Value* incoming = phi.getIncomingValueForBlock(&from);
      if (isa<UndefValue>(incoming)) continue;
      const Copies variables = variablesOf(phi);
      const Mask taken = keepsOthers ? values_.reduce(mask, shapes_.shape(&phi).varying) : values_.fullMask();
      for (const unsigned item : itemsOver(variables.bits)) {
        Value* value = values_.get(incoming, item, variables.vectors);
        if (!taken.isFull()) {
          Value* active = values_.active(taken, item, variables.vectors && taken.copies.vectors);
          value = builder_.CreateSelect(active, value, read(variables.at(item)));
        }
        builder_.CreateStore(value, variables.at(item));
      }
    }
  }

  void takeEdge(LevelState& state, const FlowNode& from, const FlowEdge& edge, const Mask& mask) {
    const FlowLevel& level = state.level;
    const FlowNode& target = level.nodes[edge.target];
    // An inner loop's own exits have assigned the phis that follow it.
    if (target.block != nullptr && from.inner == nullptr) {
      const bool othersLeftEarlier = edge.target == level.leave() && level.exitBits != 0;
      assignPhis(*from.block, *target.block, mask, edge.targetWaits || othersLeftEarlier);
    }
    if (target.items == FlowNode::Items::Own) assignMask(state.arrivals[edge.target], mask, edge.targetWaits);
  }

  void emitBranch(LevelState& state, unsigned index) {
    const FlowNode& node = state.level.nodes[index];
    const Mask& mask = state.masks[index];
    if (node.edges.size() == 1) {
      takeEdge(state, node, node.edges.front(), mask);
      builder_.CreateBr(state.starts[node.edges.front().next]);
      return;
    }
    const auto* branch = cast<BranchInst>(node.block->getTerminator());
    if (node.branchBits != 0) {
      for (const auto [side, edge] : enumerate(node.edges)) {
        takeEdge(state, node, edge, values_.restrict(mask, branch->getCondition(), side == 0));
      }
      builder_.CreateBr(state.starts[node.edges.front().next]);
      return;
    }
    const std::array<BasicBlock*, 2> sides{newBlock(), newBlock()};
    builder_.CreateCondBr(values_.scalar(branch->getCondition(), 0), sides[0], sides[1],
                          branch->getMetadata(LLVMContext::MD_prof));
    for (const auto [side, edge] : zip(sides, node.edges)) {
      builder_.SetInsertPoint(side);
      values_.forgetConversions();
      takeEdge(state, node, edge, mask);
      builder_.CreateBr(state.starts[edge.next]);
    }
  }

  /// Skipping a block is as likely as the item's not entering it, which matters for rare paths.
  MDNode* skipWeights(const FlowNode& node) {
    const BasicBlock* from = node.block->getSinglePredecessor();
    SmallVector<uint32_t, 2> weights;
    if (from == nullptr || !extractBranchWeights(*from->getTerminator(), weights)) return nullptr;
    if (from->getTerminator()->getSuccessor(0) != node.block) std::swap(weights[0], weights[1]);
    return MDBuilder(builder_.getContext()).createBranchWeights(weights);
  }

  Mask enterNode(LevelState& state, unsigned index, const Mask& levelMask) {
    const FlowNode& node = state.level.nodes[index];
    builder_.SetInsertPoint(state.starts[index]);
    values_.forgetConversions();
    if (node.items == FlowNode::Items::OfLevel) return levelMask;
    if (node.items == FlowNode::Items::OfDominator) return state.masks[node.dominator];
    Mask mask{.bits = node.maskBits, .copies = read(state.arrivals[index]), .mayBeEmpty = true};
    if (isCheaperThanSkipping(state.level, index, values_)) return mask;
    BasicBlock* body = newBlock();
    builder_.CreateCondBr(values_.any(mask), body, state.starts[node.skipTo], skipWeights(node));
    builder_.SetInsertPoint(body);
    mask.mayBeEmpty = false;
    return mask;
  }

  void emitBlock(BasicBlock& block, const Mask& mask) {
    for (const PHINode& phi : block.phis()) {
      values_.define(phi, read(variablesOf(phi)));
    }
    for (Instruction& instruction : make_range(block.getFirstNonPHIIt(), std::prev(block.end()))) {
      builder_.SetCurrentDebugLocation(instruction.getDebugLoc());
      widenInstruction(instruction, mask, values_, memory_);
    }
    builder_.SetCurrentDebugLocation(block.getTerminator()->getDebugLoc());
  }

  void emitLevel(const FlowLevel& level, Mask levelMask) {
    const size_t count = level.nodes.size();
    LevelState state{level, {}, std::vector<Mask>(count), std::vector<Copies>(count)};
    std::vector<SmallVector<unsigned, 2>> dominated(count);
    for (const auto [index, node] : enumerate(level.nodes)) {
      state.starts.push_back(newBlock());
      if (index != 0 && index != level.leave()) dominated[node.dominator].push_back(index);
      if (node.items == FlowNode::Items::Own) {
        state.arrivals[index] = newVariables(values_.maskLayout(node.maskBits), builder_.getInt1Ty());
      }
    }

    // In a divergent loop, the items that are still going.
    const Copies& going = state.arrivals[level.repeat()];
    if (level.exitBits != 0) assignMask(going, levelMask, false);
    BasicBlock* header = newBlock();
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    if (level.exitBits != 0) levelMask = {.bits = level.nodes[level.repeat()].maskBits, .copies = read(going)};
    builder_.CreateBr(state.starts.front());

    for (unsigned index = 0; index < level.repeat(); ++index) {
      const FlowNode& node = level.nodes[index];
      state.masks[index] = enterNode(state, index, levelMask);
      if (node.inner == nullptr) emitBlock(*node.block, state.masks[index]);
      for (const unsigned later : dominated[index]) {
        if (level.nodes[later].block == nullptr) continue;
        clear(state.arrivals[later], true);
        for (const PHINode& phi : level.nodes[later].block->phis()) clear(variablesOf(phi), false);
      }
      if (node.inner != nullptr) emitLevel(*node.inner, state.masks[index]);
      emitBranch(state, index);
    }
    enterNode(state, level.repeat(), levelMask);
    if (level.loop != nullptr) {
      builder_.CreateBr(header);
    } else {
      builder_.CreateUnreachable();
    }
    builder_.SetInsertPoint(state.starts[level.leave()]);
    values_.forgetConversions();
  }

  const ShapeAnalysis& shapes_;
  ShapeAnalysis guesses_;
  Function* function_;
  IRBuilder<> builder_;
  GangValues values_;
  MemoryWidener memory_;
  DenseMap<const PHINode*, Copies> phis_;
  SmallVector<AllocaInst*> variables_;
};

}  // namespace

Function* widen(const ShapeAnalysis& shapes, const VectorMachine& machine, SlowInstructions* slow) {
  return FlowWidener(shapes, machine, slow).run();
}

}  // namespace lockstep
