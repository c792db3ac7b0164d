#include "compiler/passes/recomputer.hpp"

#include <llvm/Analysis/ValueTracking.h>

#include "compiler/passes/guard_divisions.hpp"

namespace lockstep {

using namespace llvm;

Value* Recomputer::compute(Value* original) {
  if (Value* known = known_.lookup(original)) return known;
  const auto* instruction = dyn_cast<Instruction>(original);
  if (instruction == nullptr) return original;
  Instruction* copy = instruction->clone();
  for (Use& use : copy->operands()) use.set(compute(use));
  if (mode_ == Repeated) return known_[original] = builder_.Insert(copy);

  if (!isa<LoadInst, GetElementPtrInst>(copy)) copy->dropPoisonGeneratingAnnotations();
  copy->dropUBImplyingAttrsAndMetadata();
  if (copy->isIntDivRem()) {
    copy->setOperand(1, safeDivisor(builder_, copy->getOpcode(), copy->getOperand(0), copy->getOperand(1)));
  }
  builder_.Insert(copy);
  const bool mayBePoison = !isa<LoadInst, GetElementPtrInst>(copy) && canCreatePoison(cast<Operator>(copy));
  return known_[original] = mayBePoison ? builder_.CreateFreeze(copy) : copy;
}

}  // namespace lockstep
