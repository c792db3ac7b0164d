#include "compiler/frontend/program_globals.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

#include "compiler/address_spaces.hpp"
#include "compiler/build_error.hpp"
#include "compiler/frontend/executable.hpp"
#include "compiler/frontend/program_lifetime.hpp"
#include "compiler/frontend/reach.hpp"
#include "protocol/launch_block.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Its operands are those of a MovedVariable.
constexpr StringLiteral kVariableMetadata = "lockstep.variable";

SmallVector<GlobalVariable*> variablesToMove(Module& module) {
  GlobalSet moved;
  for (GlobalVariable& variable : module.globals()) {
    GlobalSet self;
    self.insert(&variable);
    const GlobalSet reached = reachableFrom(std::move(self));
    if (any_of(reached, isMutableProgramVariable)) moved.insert_range(reached);
  }
  SmallVector<GlobalVariable*> variables;
  for (GlobalValue* value : moved) {
    if (auto* variable = dyn_cast<GlobalVariable>(value)) variables.push_back(variable);
  }
  return variables;
}

/// Stores `value` over zeros.
void storeInitializer(IRBuilder<>& builder, Constant* value, Value* address) {
  if (value->isNullValue() || isa<UndefValue>(value)) return;
  Type* type = value->getType();
  if (!type->isAggregateType()) {
    builder.CreateAlignedStore(value, address, Align(1));
    return;
  }
  GlobalSet pointees;
  collectGlobals(*value, pointees);
  if (pointees.empty()) {
    Module& module = *builder.GetInsertBlock()->getModule();
    auto* image = new GlobalVariable(module, type, /*isConstant=*/true, GlobalValue::PrivateLinkage, value, "initial",
                                     nullptr, GlobalValue::NotThreadLocal, kConstantSpace);
    builder.CreateMemCpy(address, Align(1), image, Align(1), module.getDataLayout().getTypeAllocSize(type));
    return;
  }
  for (unsigned index = 0; Constant* element = value->getAggregateElement(index); ++index) {
    storeInitializer(builder, element, builder.CreateConstInBoundsGEP2_32(type, address, 0, index));
  }
}

void storeInitializers(Module& module, ArrayRef<GlobalVariable*> variables) {
  IRBuilder<> builder(&lifetimeKernel(module, kInitializerKernel).getEntryBlock().front());
  for (GlobalVariable* variable : variables) {
    storeInitializer(builder, variable->getInitializer(), variable);
    variable->setInitializer(nullptr);
  }
}

Value* addressIn(Function& function, const GlobalVariable& variable, uint64_t offset) {
  IRBuilder<> builder(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  FunctionCallee primitive =
      function.getParent()->getOrInsertFunction("__ls_launch_header", builder.getPtrTy(kConstantSpace));
  cast<Function>(primitive.getCallee())->setCallingConv(CallingConv::SPIR_FUNC);
  CallInst* header = builder.CreateCall(primitive);
  header->setCallingConv(CallingConv::SPIR_FUNC);
  header->setDoesNotAccessMemory();
  Value* field =
      builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), header, offsetof(LaunchHeader, programGlobals));
  LoadInst* base = builder.CreateLoad(variable.getType(), field);
  const auto number = [&](uint64_t value) { return ConstantAsMetadata::get(builder.getInt64(value)); };
  base->setMetadata(
      kVariableMetadata,
      MDNode::get(builder.getContext(), {MDString::get(builder.getContext(), variable.getName()), number(offset),
                                         number(function.getDataLayout().getTypeAllocSize(variable.getValueType()))}));
  return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
}

void replaceWithOffset(GlobalVariable& variable, uint64_t offset) {
  variable.removeDeadConstantUsers();
  convertUsersOfConstantsToInstructions({&variable});
  DenseMap<Function*, Value*> addresses;
  for (Use& use : make_early_inc_range(variable.uses())) {
    Function* function = cast<Instruction>(use.getUser())->getFunction();
    Value*& address = addresses[function];
    if (address == nullptr) address = addressIn(*function, variable, offset);
    use.set(address);
  }
  variable.eraseFromParent();
}

}  // namespace

bool isMutableProgramVariable(const GlobalValue* value) {
  const auto* variable = dyn_cast<GlobalVariable>(value);
  // LLVM's own lists, such as that of what is marked `used`, look like variables.
  return variable != nullptr && variable->getAddressSpace() == kGlobalSpace && variable->hasInitializer() &&
         !variable->isConstant() && !variable->hasAppendingLinkage();
}

std::optional<MovedVariable> movedVariable(const Value& base) {
  const auto* load = dyn_cast<LoadInst>(&base);
  const MDNode* note = load == nullptr ? nullptr : load->getMetadata(kVariableMetadata);
  if (note == nullptr) return std::nullopt;
  const auto number = [&](unsigned index) {
    return mdconst::extract<ConstantInt>(note->getOperand(index))->getZExtValue();
  };
  return MovedVariable{cast<MDString>(note->getOperand(0))->getString().str(), number(1), number(2)};
}

uint64_t moveProgramGlobals(Module& module, uint64_t maxVariableBytes) {
  const SmallVector<GlobalVariable*> variables = variablesToMove(module);
  if (variables.empty()) return 0;
  storeInitializers(module, variables);
  const DataLayout& layout = module.getDataLayout();
  uint64_t total = 0;
  for (GlobalVariable* variable : variables) {
    const uint64_t size = layout.getTypeAllocSize(variable->getValueType());
    if (size > maxVariableBytes) {
      throw BuildError("program-scope variable " + quotedName(*variable) + " takes " + std::to_string(size) +
                       " bytes, and the device allows " + std::to_string(maxVariableBytes));
    }
    total = alignTo(total, variable->getAlign().valueOrOne());
    replaceWithOffset(*variable, total);
    total += std::max<uint64_t>(size, 1);
  }
  return total;
}

}  // namespace lockstep
