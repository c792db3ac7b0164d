#include "compiler/check/keep_faults.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/address_spaces.hpp"
#include "compiler/check/memory_accesses.hpp"
#include "compiler/passes/llvm_passes.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// SROA leaves a variable alone while an unknown function gets a pointer into it. The call stands for the access, which
/// SROA may replace.
MemoryAccess hold(MemoryAccess access) {
  IRBuilder<> builder(access.instruction);
  const FunctionCallee unknown =
      access.instruction->getModule()->getOrInsertFunction("check.hold", FunctionType::get(builder.getVoidTy(), true));
  access.instruction = builder.CreateCall(unknown, {access.pointer(), access.size});
  access.operand = 0;
  return access;
}

bool release(MemoryAccess held) {
  held.size = held.instruction->getOperand(1);
  if (!staysInPrivateVariable(held)) return false;
  held.instruction->eraseFromParent();
  return true;
}

/// Inlining appends to a name that is taken. A dot marks where the source's name ends.
void keepNames(Function& function) {
  const auto mark = [](Value& variable) {
    if (variable.hasName() && !variable.getName().contains('.')) variable.setName(variable.getName() + ".");
  };
  for (Argument& parameter : function.args()) mark(parameter);
  for (Instruction& instruction : function.getEntryBlock()) {
    if (isa<AllocaInst>(instruction)) mark(instruction);
  }
}

void nullUnsetPointers(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    for (Use& use : instruction.operands()) {
      if (isa<UndefValue>(use) && use->getType()->isPointerTy()) use.set(Constant::getNullValue(use->getType()));
    }
  }
}

/// SimplifyCFG would merge two conditional stores to one address, unless they are volatile.
void simplifyBranches(Function& function, LlvmPasses& passes) {
  SmallVector<WeakVH> stores;
  for (Instruction& instruction : instructions(function)) {
    auto* store = dyn_cast<StoreInst>(&instruction);
    if (store == nullptr || store->isVolatile()) continue;
    store->setVolatile(true);
    stores.emplace_back(store);
  }
  passes.run(function, "lower-expect,simplifycfg<no-speculate-blocks>");
  for (Value* store : stores) {
    if (store != nullptr) cast<StoreInst>(store)->setVolatile(false);
  }
}

}  // namespace

bool staysInPrivateVariable(const MemoryAccess& access) {
  const DataLayout& layout = access.instruction->getDataLayout();
  APInt offset(64, 0);
  const auto* variable =
      dyn_cast<AllocaInst>(access.pointer()->stripAndAccumulateConstantOffsets(layout, offset, true));
  const auto* size = dyn_cast<ConstantInt>(access.size);
  if (variable == nullptr || size == nullptr) return false;
  const uint64_t bytes = *variable->getAllocationSize(layout);
  return offset.ule(bytes) && size->getValue().ule(bytes - offset.getZExtValue()) &&
         isAligned(access.alignment, offset.getZExtValue());
}

void promoteKeepingFaults(Function& function, LlvmPasses& passes) {
  function.addFnAttr(Attribute::NullPointerIsValid);
  SmallVector<MemoryAccess> held;
  for (const MemoryAccess& access : memoryAccessesOf(function)) {
    const bool mayBePrivate =
        is_contained({kPrivateSpace, kGenericSpace}, access.pointer()->getType()->getPointerAddressSpace());
    if (mayBePrivate && !staysInPrivateVariable(access)) held.push_back(hold(access));
  }
  // A pointer that has left memory may turn out to be harmless, and free the variable that it points into.
  for (size_t before = SIZE_MAX; held.size() < before; erase_if(held, release)) {
    before = held.size();
    passes.run(function, "sroa<preserve-cfg>");
  }
  for (const MemoryAccess& access : held) access.instruction->eraseFromParent();
  keepNames(function);
  nullUnsetPointers(function);
  simplifyBranches(function, passes);
}

OpaqueConstants::OpaqueConstants(Module& module) {
  for (GlobalVariable& variable : module.globals()) {
    if (variable.isConstant()) constants_.emplace_back(&variable)->setConstant(false);
  }
}

OpaqueConstants::~OpaqueConstants() {
  for (GlobalVariable* constant : constants_) constant->setConstant(true);
}

}  // namespace lockstep
