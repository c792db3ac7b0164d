#include "compiler/passes/unroll_loops.hpp"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/OptimizationRemarkEmitter.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/LoopUtils.h>
#include <llvm/Transforms/Utils/UnrollLoop.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/loop_steps.hpp"
#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

using namespace llvm;

namespace {

// In instructions after unrolling.
constexpr unsigned kSmallLoop = 640;
constexpr unsigned kSmallTree = 320;
constexpr unsigned kLoopOverArray = 6000;
constexpr unsigned kUnrolledRowWalk = 640;
constexpr unsigned kFunctionBudget = 12000;

constexpr unsigned kFewestSteps = 4;
constexpr unsigned kStepsOfRaggedRows = 8;
constexpr int64_t kLongestStep = 2;  // in elements

unsigned sizeOf(const Loop& loop) {
  // A guard and its arithmetic mostly leave the loop later.
  constexpr unsigned kInstructionsPerGuard = 4;
  unsigned size = 0;
  unsigned guards = 0;
  for (const BasicBlock* block : loop.blocks()) {
    size += block->size();
    guards += count_if(*block, [](const Instruction& instruction) { return isCallTo(instruction, kGuardPrimitive); });
  }
  return size - std::min(guards * kInstructionsPerGuard, size / 2);
}

class Unroller {
 public:
  Unroller(Function& item, LlvmPasses& passes) : item_(item), analyses_(passes.freshAnalyses()) {}

  LoopInfo& loops() { return analyses_.getResult<LoopAnalysis>(item_); }
  ScalarEvolution& evolution() { return analyses_.getResult<ScalarEvolutionAnalysis>(item_); }

  bool unroll(Loop& loop, unsigned count, bool withRemainder) {
    const UnrollLoopOptions options{
        .Count = count, .Runtime = withRemainder, .AllowExpensiveTripCount = true, .SCEVExpansionBudget = UINT_MAX};
    OptimizationRemarkEmitter remarks(&item_);
    const LoopUnrollResult result = UnrollLoop(
        &loop, options, &loops(), &evolution(), &analyses_.getResult<DominatorTreeAnalysis>(item_),
        &analyses_.getResult<AssumptionAnalysis>(item_), &analyses_.getResult<TargetIRAnalysis>(item_), &remarks, true);
    return result != LoopUnrollResult::Unmodified;
  }

 private:
  Function& item_;
  FunctionAnalysisManager& analyses_;
};

bool contains(const Loop& loop, function_ref<bool(Instruction&)> test) {
  return any_of(loop.blocks(), [&](BasicBlock* block) { return any_of(*block, test); });
}

/// Whether the value follows from loop counters that start at constants.
bool followsFromCounters(const Value* value, unsigned depth) {
  constexpr unsigned kMaxDepth = 8;
  if (isa<Constant, AllocaInst>(value) || isCallTo(*value, kGuardPrimitive)) return true;
  if (const auto* phi = dyn_cast<PHINode>(value))
    return any_of(phi->incoming_values(), IsaPred<ConstantInt, AllocaInst>);
  const auto follows = [&](const Value* operand) { return followsFromCounters(operand, depth + 1); };
  return depth < kMaxDepth && isa<BinaryOperator, CastInst, GetElementPtrInst>(value) &&
         all_of(cast<User>(value)->operand_values(), follows);
}

bool indexesPrivateArray(const Loop& loop) {
  return contains(loop, [&](Instruction& instruction) {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (pointer == nullptr || loop.isLoopInvariant(pointer)) return false;
    return isa<AllocaInst>(getUnderlyingObject(pointer)) && followsFromCounters(pointer, 0);
  });
}

bool gainsFromUnrolling(const Loop& loop, uint64_t unrolledSize, BarrierCost barriers) {
  const bool isSmall = loop.isInnermost() && unrolledSize <= kSmallLoop;
  if (!contains(loop, [](Instruction& instruction) { return isCallTo(instruction, kBarrierPrimitive); })) {
    return isSmall || indexesPrivateArray(loop);
  }
  // Copies of a barrier pay in a tree: its strides and guards become constants.
  const auto isGeometric = [&](const PHINode& phi) {
    const auto* next = dyn_cast<BinaryOperator>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
    return next != nullptr && (next->isShift() || next->isIntDivRem()) && next->getOperand(0) == &phi;
  };
  const bool affordable = barriers == BarrierCost::Instruction || (loop.isInnermost() && loop.isOutermost());
  return affordable && unrolledSize <= kSmallTree && any_of(loop.getHeader()->phis(), isGeometric);
}

bool hasEffectOnOthers(Instruction& instruction) {
  return isa<CallInst>(instruction) && cast<CallInst>(instruction).isConvergent() && instruction.mayHaveSideEffects();
}

bool walksAlongRows(const Loop& loop, const ShapeAnalysis& shapes) {
  return contains(loop, [&](Instruction& instruction) {
    const Value* pointer = getLoadStorePointerOperand(&instruction);
    if (pointer == nullptr || instruction.isAtomic() || shapes.dependence(pointer) == 0) return false;
    if (isa<AllocaInst>(getUnderlyingObject(pointer))) return false;
    const auto bytes =
        static_cast<int64_t>(instruction.getDataLayout().getTypeStoreSize(getLoadStoreType(&instruction)));
    const std::optional<int64_t> step = stepPerIteration(pointer, loop);
    return step && *step != 0 && std::abs(*step) <= kLongestStep * bytes && shapes.shape(pointer).strides[0] != bytes;
  });
}

/// Takes each loop's header, and the most steps to unroll it by.
bool unrollEach(Function& item, LlvmPasses& passes, ArrayRef<std::pair<BasicBlock*, unsigned>> walks) {
  Unroller unroller(item, passes);
  bool changed = false;
  for (const auto [header, steps] : walks) {
    Loop& loop = *unroller.loops().getLoopFor(header);
    const unsigned count = std::min(steps, std::bit_floor(kUnrolledRowWalk / sizeOf(loop)));
    if (count >= kFewestSteps) changed |= unroller.unroll(loop, count, true);
  }
  return changed;
}

}  // namespace

bool unrollShortLoops(Function& item, LlvmPasses& passes, BarrierCost barriers) {
  Unroller unroller(item, passes);
  unsigned size = item.getInstructionCount();
  bool changed = false;
  const SmallVector<Loop*, 4> outermostFirst = unroller.loops().getLoopsInPreorder();
  for (Loop* loop : reverse(outermostFirst)) {
    const uint64_t trips = unroller.evolution().getSmallConstantTripCount(loop);
    const uint64_t unrolled = trips * sizeOf(*loop);
    if (trips == 0 || unrolled > kLoopOverArray || (trips > 1 && size + unrolled > kFunctionBudget)) continue;
    if (trips > 1 && !gainsFromUnrolling(*loop, unrolled, barriers)) continue;
    size += unrolled;
    changed |= unroller.unroll(*loop, trips, false);
  }
  return changed;
}

bool unrollRowWalks(Function& item, LlvmPasses& passes, unsigned lanes) {
  normalizeControlFlow(item, passes);
  SmallVector<std::pair<BasicBlock*, unsigned>> walks;
  {
    const ShapeAnalysis shapes(item, {.lanes = 2, .columns = 2}, {.optimism = Optimism::Unchecked});
    for (const Loop* loop : shapes.loops().getLoopsInPreorder()) {
      if (loop->getNumBlocks() > 1 || contains(*loop, hasEffectOnOthers) || !walksAlongRows(*loop, shapes)) continue;
      // Where rows differ in length, the gang takes the longest remainder one step at a time.
      const bool inStep = shapes.flow().node(loop->getHeader()).branchBits == 0;
      walks.emplace_back(loop->getHeader(), inStep ? lanes : std::min(lanes, kStepsOfRaggedRows));
    }
  }
  return unrollEach(item, passes, walks);
}

bool unrollStreams(Function& item, LlvmPasses& passes, unsigned loads) {
  passes.run(item, "loop-simplify,lcssa");
  const auto readsMemory = [](Instruction& instruction) {
    return isa<LoadInst>(instruction) && getLoadStoreAddressSpace(&instruction) != kPrivateSpace;
  };
  SmallVector<std::pair<BasicBlock*, unsigned>> streams;
  for (const Loop* loop : passes.freshAnalyses().getResult<LoopAnalysis>(item).getLoopsInPreorder()) {
    const bool isRemainder = hasUnrollTransformation(loop) == TM_SuppressedByUser;
    if (loop->getNumBlocks() > 1 || isRemainder || contains(*loop, hasEffectOnOthers)) continue;
    const unsigned perStep = count_if(*loop->getHeader(), readsMemory);
    if (perStep != 0 && perStep <= loads / 2)
      streams.emplace_back(loop->getHeader(), std::bit_floor(std::max(loads / perStep, kFewestSteps)));
  }
  return unrollEach(item, passes, streams);
}

}  // namespace lockstep
