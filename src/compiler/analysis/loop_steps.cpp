#include "compiler/analysis/loop_steps.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

std::optional<int64_t> stepOfPhi(const PHINode& phi, const Loop& loop) {
  if (phi.getParent() != loop.getHeader() || loop.getLoopLatch() == nullptr) return std::nullopt;
  const Value* next = phi.getIncomingValueForBlock(loop.getLoopLatch());
  const APInt* step = nullptr;
  if (match(next, m_AddLike(m_Specific(&phi), m_APInt(step)))) return step->trySExtValue();
  APInt offset(64, 0);
  const bool advances = phi.getType()->isPointerTy() &&
                        next->stripAndAccumulateConstantOffsets(phi.getDataLayout(), offset, true) == &phi;
  return advances ? std::optional(offset.getSExtValue()) : std::nullopt;
}

std::optional<int64_t> stepOf(const Value* value, const Loop& loop, unsigned depth) {
  constexpr unsigned kMaxDepth = 10;
  if (loop.isLoopInvariant(value) || isCallTo(*value, kGuardPrimitive)) return 0;
  if (const auto* phi = dyn_cast<PHINode>(value)) return stepOfPhi(*phi, loop);
  if (depth == kMaxDepth) return std::nullopt;

  SmallMapVector<Value*, APInt, 4> terms;
  const auto addTerm = [&](Value* term, int64_t factor) { terms.try_emplace(term, 64, 0).first->second += factor; };
  Value* left = nullptr;
  Value* right = nullptr;
  const APInt* constant = nullptr;
  if (const auto* address = dyn_cast<GetElementPtrInst>(value)) {
    APInt offset(64, 0);
    address->collectOffset(address->getDataLayout(), 64, terms, offset);
    addTerm(address->getOperand(0), 1);
  } else if (isa<SExtInst, ZExtInst, TruncInst>(value)) {
    addTerm(cast<CastInst>(value)->getOperand(0), 1);
  } else if (match(value,
                   m_CombineOr(m_AddLike(m_Value(left), m_Value(right)), m_Sub(m_Value(left), m_Value(right))))) {
    addTerm(left, 1);
    addTerm(right, isa<SubOperator>(value) ? -1 : 1);
  } else if (match(value, m_Mul(m_Value(left), m_APInt(constant))) && constant->isSignedIntN(32)) {
    addTerm(left, constant->getSExtValue());
  } else if (match(value, m_Shl(m_Value(left), m_APInt(constant))) && constant->ult(32)) {
    addTerm(left, int64_t{1} << constant->getZExtValue());
  } else {
    return std::nullopt;
  }
  APInt sum(64, 0);
  for (const auto& [term, factor] : terms) {
    const std::optional<int64_t> step = stepOf(term, loop, depth + 1);
    if (!step) return std::nullopt;
    sum += factor * *step;
  }
  return sum.getSExtValue();
}

}  // namespace

std::optional<int64_t> stepPerIteration(const Value* value, const Loop& loop) {
  return stepOf(value, loop, 0);
}

}  // namespace lockstep
