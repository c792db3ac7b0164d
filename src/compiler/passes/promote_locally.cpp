#include "compiler/passes/promote_locally.hpp"

#include <llvm/IR/Function.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Transforms/Utils/SSAUpdater.h>

namespace lockstep {

using namespace llvm;

void promoteLocally(AllocaInst& variable) {
  SmallVector<Instruction*> accesses;
  for (User* user : make_early_inc_range(variable.users())) {
    auto* access = cast<Instruction>(user);
    if (access->isLifetimeStartOrEnd()) {
      access->eraseFromParent();
    } else {
      accesses.push_back(access);
    }
  }
  SSAUpdater updater;
  const SmallVector<const Instruction*> reads(accesses.begin(), accesses.end());
  if (!accesses.empty()) LoadAndStorePromoter(reads, updater).run(accesses);
  variable.eraseFromParent();
}

void promoteLocally(Function& function) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : function.getEntryBlock()) {
    auto* variable = dyn_cast<AllocaInst>(&instruction);
    const auto isWhole = [&](const User* user) {
      if (cast<Instruction>(user)->isLifetimeStartOrEnd()) return true;
      const bool isStored = isa<StoreInst>(user) && user->getOperand(0) == variable;
      return isa<LoadInst, StoreInst>(user) && !isStored && getLoadStoreType(user) == variable->getAllocatedType();
    };
    // A variable with many accesses spans the function anyway.
    constexpr unsigned kMostAccesses = 32;
    if (variable != nullptr && !variable->hasNUsesOrMore(kMostAccesses) && all_of(variable->users(), isWhole))
      variables.push_back(variable);
  }
  for (AllocaInst* variable : variables) promoteLocally(*variable);
}

}  // namespace lockstep
