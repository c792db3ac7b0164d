#include "compiler/analysis/gang_cost.hpp"

#include <cmath>

#include <llvm/IR/DataLayout.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/ProfDataUtils.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/loop_steps.hpp"
#include "compiler/analysis/sub_group_calls.hpp"

namespace lockstep {

using namespace llvm;

namespace {

// A wide out-of-order core, in round numbers.
constexpr double kVectorOperationsPerCycle = 2;
constexpr double kLoadsPerCycle = 2;
constexpr double kInstructionsPerCycle = 5;
constexpr double kSchedulerWindow = 64;
constexpr double kCyclesPerMissedLine = 2;
constexpr double kCyclesPerMissedRun = 4;
constexpr double kCyclesPerGang = 3;
constexpr int64_t kCacheLineBytes = 64;

constexpr double kUnknownTripCount = 16;
constexpr double kShareOfRarePaths = 0.01;
/// How much longer divergent code runs each time that the gang doubles.
constexpr double kDivergencePerDoubling = 0.06;

bool isRarelyEntered(const BasicBlock* block) {
  constexpr uint32_t kRareRatio = 100;
  const BasicBlock* from = block->getSinglePredecessor();
  SmallVector<uint32_t, 2> weights;
  if (from == nullptr || !extractBranchWeights(*from->getTerminator(), weights)) return false;
  const unsigned side = from->getTerminator()->getSuccessor(0) == block ? 0 : 1;
  return weights[side] < weights[1 - side] / kRareRatio;
}

}  // namespace

GangCost::GangCost(const ShapeAnalysis& shapes, const VectorMachine& machine,
                   const DenseMap<const BasicBlock*, unsigned>& tripCounts)
    : shapes_(shapes), machine_(machine), groups_(shapes) {
  SmallPtrSet<const DomTreeNode*, 16> rare;
  for (const BasicBlock* original : shapes.flow().blocks()) {
    Block& block = blocks_.emplace_back(describe(*original));
    const DomTreeNode* node = shapes.dominators().getNode(original);
    if (isRarelyEntered(original) || rare.contains(node->getIDom())) {
      rare.insert(node);
      block.runs = kShareOfRarePaths;
    }
    for (const Loop* loop = shapes.loops().getLoopFor(original); loop != nullptr && block.runs >= 1;
         loop = loop->getParentLoop()) {
      const unsigned trips = tripCounts.lookup(loop->getHeader());
      block.runs *= trips == 0 ? kUnknownTripCount : trips;
    }
  }
}

void GangCost::describeAccess(const Instruction& access, Operation& operation) const {
  const Value* pointer = getLoadStorePointerOperand(&access);
  const Gang& gang = shapes_.gang();
  operation.unit = isa<LoadInst>(access) ? Unit::Load : Unit::Store;
  operation.latency = 6;
  const AccessGroup* group = groups_.groupOf(access);
  if (group == nullptr) return;
  const Loop* loop = shapes_.loops().getLoopFor(access.getParent());
  if (loop != nullptr && pointer->getType()->getPointerAddressSpace() == kGlobalSpace) {
    operation.missesCache = std::abs(stepPerIteration(pointer, *loop).value_or(INT_MAX)) > kCacheLineBytes;
  }
  const uint64_t stride = AbsoluteValue(laneStride(shapes_.shape(pointer), gang).value_or(INT_MAX));
  if (stride <= group->elementBytes) return;
  const double members = group->members.size();
  const double windows = std::min<double>(gang.lanes, static_cast<double>(stride) / group->elementBytes);
  operation.cost = (windows / members) + std::log2(members);
  operation.unit = windows >= gang.lanes && members < 4 ? Unit::Scattered : Unit::Arithmetic;
  operation.latency += operation.cost;
  if (operation.unit == Unit::Scattered) operation.cost *= 2.5;
  operation.missesCache = false;
}

void GangCost::describeSubGroupCall(SubGroupCall call, Operation& operation) const {
  if (call == SubGroupCall::Gather || call == SubGroupCall::Barrier) {
    operation = {};
    return;
  }
  const bool hasSteps = call == SubGroupCall::Reduce || call == SubGroupCall::Scan;
  operation.inVectors = true;
  operation.cost = hasSteps ? 2 * std::log2(shapes_.gang().lanes) : 2;
  operation.latency = 2.5 * operation.cost;
}

GangCost::Operation GangCost::describe(const Instruction& instruction) const {
  const Gang& gang = shapes_.gang();
  const auto* store = dyn_cast<StoreInst>(&instruction);
  Type* type = store != nullptr ? store->getValueOperand()->getType() : instruction.getType();
  GangBits bits = shapes_.shape(&instruction).varying;
  if (store != nullptr) bits = shapes_.dependence(store->getPointerOperand());
  Operation operation{.unit = Unit::Arithmetic, .inVectors = (bits & gang.laneBits()) != 0 || type->isVectorTy()};
  if (operation.inVectors) bits |= shapes_.dependence(&instruction);
  operation.alongX = (bits & gang.columnBits()) != 0;
  operation.alongY = (bits & gang.rowBits()) != 0;
  operation.bytes =
      type->isSized() && !type->isIntegerTy(1) ? instruction.getDataLayout().getTypeStoreSize(type).getFixedValue() : 0;

  const auto* intrinsic = dyn_cast<IntrinsicInst>(&instruction);
  const bool isRoot = intrinsic != nullptr && intrinsic->getIntrinsicID() == Intrinsic::sqrt;
  if (isa<LoadInst, StoreInst>(instruction) && !instruction.isAtomic()) {
    describeAccess(instruction, operation);
  } else if (isa<PHINode, GetElementPtrInst, BitCastInst, FreezeInst>(instruction) || instruction.isTerminator()) {
    operation.unit = Unit::Free;
    operation.latency = 0;
    if (isa<GetElementPtrInst>(instruction)) operation.bytes = 0;
  } else if (isSubGroupCall(instruction)) {
    describeSubGroupCall(subGroupCallOf(instruction), operation);
  } else if (!isPure(instruction) && !isa<FenceInst>(instruction) && intrinsic == nullptr) {
    operation = {.unit = Unit::Scattered, .alongX = true, .alongY = true, .inVectors = true, .cost = 4.0 * gang.lanes};
  } else if (isRoot || instruction.getOpcode() == Instruction::FDiv) {
    operation.cost = 8;
    operation.latency = 14;
  } else if (instruction.isIntDivRem()) {
    operation.cost = operation.latency = isa<Constant>(instruction.getOperand(1)) ? 8 : 24;
  } else if (isa<SExtInst>(instruction) && instruction.hasMetadata(kIndexMetadata)) {
    operation = {};
  } else if (type->getScalarType()->isHalfTy() && (isa<BinaryOperator>(instruction) || intrinsic != nullptr)) {
    // It is done in float, and its result converted twice.
    operation.cost = 3;
    operation.latency = 16;
    operation.bytes *= 2;
  } else {
    operation.latency = type->isFPOrFPVectorTy() || instruction.getOpcode() == Instruction::Mul ? 4 : 2;
  }
  return operation;
}

GangCost::Block GangCost::describe(const BasicBlock& original) const {
  const Loop* loop = shapes_.loops().getLoopFor(&original);
  Block block{.diverged = shapes_.flow().node(&original).diverged};
  struct Timing {
    unsigned position = 0;
    double ready = 0;
    double sincePhi = -1;
  };
  DenseMap<const Value*, Timing> timings;
  SmallPtrSet<const Value*, 16> inputs;
  for (const Instruction& instruction : original) {
    Timing timing{.position = static_cast<unsigned>(block.operations.size())};
    Operation& operation = block.operations.emplace_back(describe(instruction));
    const bool isCarried = isa<PHINode>(instruction) && loop != nullptr && operation.inVectors;
    if (isCarried) timing.sincePhi = 0;
    for (const Value* operand : instruction.operand_values()) {
      if (isa<PHINode>(instruction)) break;
      if (const auto found = timings.find(operand); found != timings.end()) {
        timing.ready = std::max(timing.ready, found->second.ready);
        timing.sincePhi = std::max(timing.sincePhi, found->second.sincePhi);
        unsigned& lastUse = block.operations[found->second.position].lastUse;
        lastUse = std::max(lastUse, timing.position);
      } else if (isa<Instruction>(operand) && inputs.insert(operand).second) {
        block.inputs.push_back(describe(*cast<Instruction>(operand)));
      }
    }
    timing.ready += operation.latency;
    if (timing.sincePhi >= 0) timing.sincePhi += operation.latency;
    block.path = std::max(block.path, timing.ready);
    const auto isElsewhere = [&](const User* user) {
      return isa<PHINode>(user) || cast<Instruction>(user)->getParent() != &original;
    };
    operation.lastUse = timing.position;
    if (any_of(instruction.users(), isElsewhere)) {
      operation.lastUse = original.size();
      block.carriedPath = std::max(block.carriedPath, timing.sincePhi);
    }
    timings[&instruction] = timing;
  }
  return block;
}

double GangCost::copies(const Operation& operation, Gang gang) const {
  const unsigned lanesOfRow = std::min(gang.lanes, gang.columns);
  const unsigned vectorsOfRow = operation.alongX ? gang.columns / lanesOfRow : 1;
  return vectorsOfRow * (operation.alongY ? gang.rows * lanesOfRow / gang.lanes : 1);
}

double GangCost::registers(const Operation& operation, Gang gang) const {
  if (!operation.inVectors) return 0;
  return copies(operation, gang) * divideCeil(operation.bytes * gang.lanes, machine_.registerBytes);
}

double GangCost::spillCycles(const Block& block, Gang gang) const {
  constexpr double kSpareRegisters = 3;
  std::vector<double> freed(block.operations.size() + 1);
  const double available = machine_.registerCount - kSpareRegisters;
  double live = 0;
  double peak = 0;
  double spilled = 0;
  for (const auto [position, operation] : enumerate(block.operations)) {
    // A load that is used at once becomes an operand in memory.
    const bool folds = operation.unit == Unit::Load && operation.lastUse <= position + 2;
    const double needed = folds || operation.lastUse == position ? 0 : registers(operation, gang);
    freed[operation.lastUse] += needed;
    live += needed - freed[position];
    peak = std::max(peak, live);
    spilled += std::clamp(live - available, 0.0, needed) * std::min(1.0, 2 * (live - available) / available);
  }
  double inputs = 0;
  for (const Operation& input : block.inputs) inputs += registers(input, gang);
  return spilled + (std::clamp(peak + inputs - available, 0.0, inputs) / kLoadsPerCycle / 2);
}

double GangCost::cycles(const Block& block, Gang gang) const {
  double vectorWork = 0;
  double loads = 0;
  double instructions = 0;
  double misses = 0;
  for (const Operation& operation : block.operations) {
    if (operation.unit == Unit::Free) continue;
    const double count = std::max(copies(operation, gang), registers(operation, gang));
    const bool isVector = operation.inVectors && (gang.lanes > 1 || operation.bytes > sizeof(double));
    const bool wasWidened = gang.lanes == shapes_.gang().lanes;
    const double work = count * (wasWidened ? operation.cost : 1);
    instructions += isVector ? work : count;
    if (operation.unit == Unit::Load || operation.unit == Unit::Store) {
      loads += count;
    } else if (isVector) {
      vectorWork += work;
    }
    if (operation.missesCache)
      misses += (count * kCyclesPerMissedLine) + (kCyclesPerMissedRun * (operation.alongY ? gang.rows : 1));
  }
  const double throughput =
      std::max({vectorWork / kVectorOperationsPerCycle, loads / kLoadsPerCycle, instructions / kInstructionsPerCycle});
  // The core overlaps the chains of as many gangs or iterations as its scheduler holds.
  const double exposedPath = block.path * std::min(1.0, instructions / kSchedulerWindow);
  const double total = std::max({throughput, exposedPath, block.carriedPath}) + (misses / 2) + spillCycles(block, gang);
  return block.diverged ? total * (1 + (kDivergencePerDoubling * std::log2(gang.size()))) : total;
}

double GangCost::cycles(Gang gang) const {
  double total = kCyclesPerGang + (static_cast<double>(shapes_.assumptions().size()) / 2);
  for (const Block& block : blocks_) total += block.runs * (cycles(block, gang) + 0.5);
  return total;
}

unsigned GangCost::instructionCount(Gang gang) const {
  constexpr double kInstructionsPerMask = 8;
  double count = 0;
  for (const Block& block : blocks_) {
    if (block.diverged) count += kInstructionsPerMask * gang.parts();
    for (const Operation& operation : block.operations) {
      if (operation.unit != Unit::Free)
        count += std::max(copies(operation, gang), registers(operation, gang)) * std::min(operation.cost, 8.0);
    }
  }
  return static_cast<unsigned>(count);
}

bool GangCost::isUncertain() const {
  double scattered = 0;
  double total = 0;
  for (const Block& block : blocks_) {
    for (const Operation& operation : block.operations) {
      if (operation.unit == Unit::Free || !operation.inVectors) continue;
      total += block.runs * operation.cost;
      if (operation.unit == Unit::Scattered) scattered += block.runs * operation.cost;
    }
  }
  return 2 * scattered > total;
}

}  // namespace lockstep
