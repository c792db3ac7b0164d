#include "compiler/ti/place_variables.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/build_error.hpp"
#include "compiler/frontend/executable.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {

using namespace llvm;

namespace {

SmallPtrSet<const Value*, 4> holdersOfScratchAddresses(Module& module) {
  SmallPtrSet<const Value*, 4> holders;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      const auto* store = dyn_cast<StoreInst>(&instruction);
      if (store == nullptr || !store->getValueOperand()->getType()->isPointerTy()) continue;
      const Value& source = *getUnderlyingObject(store->getValueOperand());
      if (!isCallTo(source, "__scratch_l1d_start") && !isCallTo(source, "__scratch_l2_start")) continue;
      // An array may have an element for each core already.
      holders.insert(store->getPointerOperand()->stripInBoundsConstantOffsets());
    }
  }
  return holders;
}

GlobalVariable* successorOf(GlobalVariable& variable, Constant* initializer) {
  auto* successor = new GlobalVariable(
      *variable.getParent(), initializer->getType(), variable.isConstant(), GlobalValue::InternalLinkage, initializer,
      "", &variable, GlobalValue::NotThreadLocal, variable.isConstant() ? kConstantSpace : kGlobalSpace);
  successor->takeName(&variable);
  successor->setAlignment(variable.getAlign());
  return successor;
}

void copyForEachCore(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  IRBuilder<> builder(module.getContext());
  const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
  Type* padding = ArrayType::get(builder.getInt8Ty(), offsetToAlignment(bytes, variable.getAlign().valueOrOne()));
  Constant* copy = ConstantStruct::getAnon({variable.getInitializer(), Constant::getNullValue(padding)});
  GlobalVariable* copies = successorOf(variable, ConstantArray::get(ArrayType::get(copy->getType(), kMaxDspCores),
                                                                    SmallVector<Constant*>(kMaxDspCores, copy)));

  convertUsersOfConstantsToInstructions({&variable});
  variable.removeDeadConstantUsers();
  for (Use& use : make_early_inc_range(variable.uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr) {
      throw BuildError("each core has its own " + quotedName(*copies) + ", so no initializer can hold its address");
    }
    builder.SetInsertPoint(user->getFunction()->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value* core = builder.CreateCall(module.getOrInsertFunction("__core_num", builder.getInt32Ty()));
    use.set(builder.CreateAddrSpaceCast(builder.CreateInBoundsGEP(copy->getType(), copies, core), variable.getType()));
  }
}

}  // namespace

void placeCVariables(Module& module, uint64_t maxLocalBytes) {
  const auto holders = holdersOfScratchAddresses(module);
  uint64_t l2Bytes = 0;
  for (GlobalVariable* variable : to_vector(make_pointer_range(module.globals()))) {
    if (variable->isDeclaration() || variable->getAddressSpace() != kPrivateSpace) continue;
    const bool isInL2 = variable->getSection() == ".mem_l2";
    if (isInL2) l2Bytes += module.getDataLayout().getTypeAllocSize(variable->getValueType());
    if (l2Bytes > maxLocalBytes) {
      throw BuildError("the section .mem_l2 needs " + std::to_string(l2Bytes) + " bytes or more, and a core has " +
                       std::to_string(maxLocalBytes));
    }
    if (!variable->isConstant() && (isInL2 || holders.contains(variable))) {
      copyForEachCore(*variable);
    } else {
      GlobalVariable* placed = successorOf(*variable, variable->getInitializer());
      variable->replaceAllUsesWith(ConstantExpr::getAddrSpaceCast(placed, variable->getType()));
    }
    variable->eraseFromParent();
  }
}

}  // namespace lockstep
