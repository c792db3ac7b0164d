#include "compiler/analysis/guard_bound.hpp"

#include <llvm/IR/CFG.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

bool followsFromUniformParameters(const Value* value, unsigned depth) {
  constexpr unsigned kMaxDepth = 8;
  if (const auto* argument = dyn_cast<Argument>(value))
    return argument->getArgNo() > static_cast<unsigned>(Param::Slot);
  const auto* instruction = dyn_cast<Instruction>(value);
  if (instruction == nullptr) return true;
  const auto follows = [&](const Value* operand) { return followsFromUniformParameters(operand, depth + 1); };
  return depth < kMaxDepth && isPure(*instruction) && all_of(instruction->operand_values(), follows);
}

/// The bound on X that holds where `condition` is `outcome`.
std::optional<GuardBound> boundFrom(Value* condition, bool outcome, const Function& region) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (outcome ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
              : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    const std::optional<GuardBound> first = boundFrom(left, outcome, region);
    return first ? first : boundFrom(right, outcome, region);
  }
  CmpPredicate found;
  if (!match(condition, m_c_ICmp(found, m_ZExtOrSExtOrSelf(m_Specific(param(region, Param::X))), m_Value(right))))
    return std::nullopt;
  const CmpInst::Predicate predicate = outcome ? CmpInst::Predicate{found} : CmpInst::getInversePredicate(found);
  const bool inclusive = predicate == CmpInst::ICMP_EQ || ICmpInst::isLE(predicate);
  if ((!inclusive && !ICmpInst::isLT(predicate)) || !followsFromUniformParameters(right, 0)) return std::nullopt;
  return GuardBound{right, ICmpInst::isSigned(predicate), inclusive};
}

/// Whether the items that do not take the edge from `guard` to `guarded` leave only uniform values behind.
bool othersAreIdle(const BasicBlock& guard, const BasicBlock* guarded) {
  const Function& region = *guard.getParent();
  const auto isIdle = [&](const Instruction& instruction) {
    const auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr) return !instruction.mayHaveSideEffects();
    return store->getPointerOperand()->stripInBoundsConstantOffsets() == param(region, Param::SavedOut);
  };
  SmallPtrSet<const BasicBlock*, 8> seen;
  for (SmallVector<const BasicBlock*> pending{&region.getEntryBlock()}; !pending.empty();) {
    const BasicBlock* block = pending.pop_back_val();
    if (!seen.insert(block).second) continue;
    if (!all_of(*block, isIdle)) return false;
    copy_if(successors(block), std::back_inserter(pending),
            [&](const BasicBlock* next) { return block != &guard || next != guarded; });
  }
  return true;
}

}  // namespace

std::optional<GuardBound> findGuardBound(Function& region) {
  constexpr unsigned kMostTries = 4;
  unsigned tries = 0;
  for (const BasicBlock& block : region) {
    const auto* branch = dyn_cast<BranchInst>(block.getTerminator());
    if (branch == nullptr || !branch->isConditional()) continue;
    for (const bool outcome : {true, false}) {
      const std::optional<GuardBound> bound = boundFrom(branch->getCondition(), outcome, region);
      if (bound && ++tries <= kMostTries && othersAreIdle(block, branch->getSuccessor(outcome ? 0 : 1))) return bound;
    }
  }
  return std::nullopt;
}

}  // namespace lockstep
