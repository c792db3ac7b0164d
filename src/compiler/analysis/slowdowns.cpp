#include "compiler/analysis/slowdowns.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/analysis/locate.hpp"
#include "compiler/analysis/loop_steps.hpp"
#include "compiler/analysis/shape_analysis.hpp"
#include "compiler/analysis/waiting_loops.hpp"
#include "compiler/passes/debug_info.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Remark explain(Slowdown kind) {
  const auto remark = [](const char* name, const char* advice) { return Remark{.kind = name, .advice = advice}; };
  constexpr const char* kScalar = "scalar fallback";
  switch (kind) {
    case Slowdown::Gather:
      return remark("gather",
                    "Neighbouring work-items read unrelated addresses, so each element is loaded on its own. Lay the "
                    "data out so that the index steps by one with the id in dimension 0.");
    case Slowdown::Scatter:
      return remark("scatter",
                    "Neighbouring work-items write unrelated addresses, so each element is stored on its own. Let the "
                    "index step by one with the id in dimension 0, even if the reads then do not.");
    case Slowdown::StridedAccess:
      return remark("strided access",
                    "Neighbouring work-items use addresses far apart, so each needs an access of its own. Swap the "
                    "dimensions, or keep each field in an array of its own.");
    case Slowdown::LaneByLaneAccess:
      return remark("lane-by-lane access",
                    "A value of this type does not fit a vector's lane, so it is moved for one work-item at a time. "
                    "Use OpenCL C's scalar and vector types.");
    case Slowdown::SerializedAtomic:
      return remark("serialized atomic",
                    "It runs for one work-item at a time. Combine values in private or local memory first; integer "
                    "updates of an address that all work-items share are combined for you.");
    case Slowdown::SerializedCall:
      return remark("serialized call", "It runs for one work-item at a time. Move it out of the code that runs most.");
    case Slowdown::DivergentLoop:
      return remark("divergent loop",
                    "Neighbouring work-items leave the loop at different times, and all wait for the last. Give them "
                    "one bound, or order the work so that neighbours have about as much.");
    case Slowdown::DivergentBranch:
      return remark("divergent branch",
                    "Both sides are long, and where neighbouring work-items disagree they all pay for both. Order "
                    "the work so that neighbours agree, or move what the sides share out of them.");
    case Slowdown::NotOptimized:
      return remark(kScalar, "Work-items run one at a time under -cl-opt-disable. Build without it to measure speed.");
    case Slowdown::RunsInOrder:
      return remark(kScalar,
                    "The kernel uses the DSP's services or its state, so its work-items run one at a time, in order. "
                    "Let each do much work, in loops over neighbouring elements.");
    case Slowdown::WaitsForOthers:
      return remark(kScalar,
                    "This loop may wait for another work-item, so work-items run one at a time. Use an atomic update "
                    "or a barrier in place of a lock or a flag.");
    case Slowdown::SingleItem:
      return remark(kScalar,
                    "The work-group or the range is a single work-item, which cannot fill a vector. Launch 16 or "
                    "more in dimension 0.");
    case Slowdown::ScalarIsFaster:
      return remark(kScalar,
                    "Scattered accesses or divergence take so much of the time that work-items run one at a time. "
                    "The other remarks say where.");
  }
  return {};
}

/// Whether the block lies behind a branch that is marked as seldom taken, like a built-in's path for huge arguments.
bool isRare(const BasicBlock& block, const DominatorTree& dominators) {
  constexpr uint64_t kOdds = 100;
  for (const DomTreeNode* node = dominators.getNode(&block); node != nullptr; node = node->getIDom()) {
    const BasicBlock* from = node->getBlock()->getSinglePredecessor();
    SmallVector<uint32_t, 2> weights;
    if (from == nullptr || !extractBranchWeights(*from->getTerminator(), weights)) continue;
    const bool isFirst = from->getTerminator()->getSuccessor(0) == node->getBlock();
    if (kOdds * weights[isFirst ? 0 : 1] < weights[isFirst ? 1 : 0]) return true;
  }
  return false;
}

bool readsBuiltinTable(const Instruction& instruction) {
  const Value* pointer = getLoadStorePointerOperand(&instruction);
  return pointer != nullptr && isInBuiltin(instruction) && isa<GlobalVariable>(getUnderlyingObject(pointer, 0));
}

/// The first atomic of a retry loop that has become a function, or else the instruction itself.
const Instruction* insideOf(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr || call->getCalledFunction() == nullptr) return &instruction;
  const auto body = instructions(*call->getCalledFunction());
  const auto swap = find_if(body, IsaPred<AtomicCmpXchgInst>);
  return swap != body.end() ? &*swap : &instruction;
}

/// The condition of a branch that may separate a gang's items, unless that is a built-in's business.
const Instruction* divergentCondition(const BasicBlock& block, const ShapeAnalysis& shapes) {
  const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
  if (branch == nullptr || !branch->isConditional() || shapes.dependence(branch->getCondition()) == 0) return nullptr;
  const auto* condition = dyn_cast<Instruction>(branch->getCondition());
  const bool isOurs = condition == nullptr || isInBuiltin(branch->getDebugLoc() ? *branch : *condition);
  return isOurs || isRare(block, shapes.dominators()) ? nullptr : condition;
}

/// As in `for (i = id; i < n; i += size)`, where a gang's items differ by one iteration at most.
bool endsAlmostTogether(const Instruction& condition, const Loop& loop, const ShapeAnalysis& shapes) {
  if (!isa<ICmpInst>(condition)) return false;
  return all_of(condition.operand_values(), [&](const Value* side) {
    if (shapes.dependence(side) == 0) return true;
    if (shapes.shape(side).varying != 0 || loop.isLoopInvariant(side)) return false;
    const std::optional<int64_t> step = stepPerIteration(side, loop);
    return !step || AbsoluteValue(*step) >= shapes.gang().lanes;
  });
}

const Instruction* divergentExit(const Loop& loop, const ShapeAnalysis& shapes) {
  SmallVector<BasicBlock*> exiting;
  loop.getExitingBlocks(exiting);
  for (const BasicBlock* block : exiting) {
    const Instruction* condition = divergentCondition(*block, shapes);
    if (condition != nullptr && !endsAlmostTogether(*condition, loop, shapes)) return condition;
  }
  return nullptr;
}

std::vector<SourceLocation> locateLoop(const Loop& loop, const Instruction& otherwise) {
  if (const MDNode* properties = loop.getLoopID()) {
    for (const Metadata* property : properties->operands()) {
      if (const auto* start = dyn_cast_or_null<DILocation>(property)) return locate(start);
    }
  }
  return locate(otherwise);
}

bool hasTwoLongSides(const BasicBlock& block, const ShapeAnalysis& shapes) {
  constexpr size_t kLongSide = 40;
  return all_of(successors(&block), [&](const BasicBlock* side) {
    if (side->getSinglePredecessor() == nullptr) return false;
    SmallVector<BasicBlock*> blocks;
    shapes.dominators().getDescendants(const_cast<BasicBlock*>(side), blocks);
    size_t length = 0;
    for (const BasicBlock* part : blocks) {
      if (!isRare(*part, shapes.dominators())) length += shapes.loops().isLoopHeader(part) ? kLongSide : part->size();
    }
    return length >= kLongSide;
  });
}

/// The line on which the kernel is defined.
std::vector<SourceLocation> locateKernel(const Function& region) {
  for (const Instruction& instruction : instructions(region)) {
    const DILocation* at = instruction.getDebugLoc();
    if (at == nullptr) continue;
    DISubprogram* kernel = at->getInlinedAtScope()->getSubprogram();
    return locate(DILocation::get(region.getContext(), kernel->getLine(), 1, kernel));
  }
  return {};
}

}  // namespace

void Remarks::add(Slowdown kind, std::vector<SourceLocation> chain) {
  if (chain.empty() || chain.front().line == 0) return;
  remarks_.emplace_back(explain(kind)).chain = std::move(chain);
}

void Remarks::addGangCode(const ShapeAnalysis& shapes, const SlowInstructions& slow) {
  for (const auto& [kind, instruction] : slow) {
    if (isRare(*instruction->getParent(), shapes.dominators()) || readsBuiltinTable(*instruction)) continue;
    const Instruction& inside = *insideOf(*instruction);
    add(inside.isAtomic() ? Slowdown::SerializedAtomic : kind, locate(inside));
  }
  for (const Loop* loop : shapes.loops().getLoopsInPreorder()) {
    if (const Instruction* exit = divergentExit(*loop, shapes)) add(Slowdown::DivergentLoop, locateLoop(*loop, *exit));
  }
  for (const BasicBlock& block : shapes.function()) {
    const Loop* loop = shapes.loops().getLoopFor(&block);
    if (loop != nullptr && loop->isLoopExiting(&block)) continue;
    const Instruction* condition = divergentCondition(block, shapes);
    if (condition != nullptr && hasTwoLongSides(block, shapes)) add(Slowdown::DivergentBranch, locate(*condition));
  }
}

void Remarks::addScalarCode(Slowdown reason, Function& region) {
  const Instruction* wait = reason == Slowdown::WaitsForOthers ? findWaitForOtherItems(region) : nullptr;
  add(reason, wait != nullptr ? locate(*wait) : locateKernel(region));
}

std::vector<Remark> Remarks::list() const {
  const auto key = [](const Remark& remark) {
    return std::tie(remark.chain.front().file, remark.chain.front().line, remark.kind);
  };
  std::vector<Remark> sorted = remarks_;
  std::ranges::stable_sort(sorted, {}, key);
  sorted.erase(std::ranges::unique(sorted, {}, key).begin(), sorted.end());
  return sorted;
}

}  // namespace lockstep
