#include "compiler/targets/nvptx/map_address_spaces.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/address_spaces.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// A null pointer to local memory is offset 0, which the hardware's casts do not pair with the generic null.
void keepNullThrough(AddrSpaceCastInst& cast) {
  if (cast.getSrcAddressSpace() != kLocalSpace && cast.getDestAddressSpace() != kLocalSpace) return;
  Value* source = cast.getPointerOperand();
  SmallVector<const Value*> objects;
  getUnderlyingObjects(source, objects, nullptr, /*MaxLookup=*/0);
  if (all_of(objects, IsaPred<GlobalVariable>)) return;
  IRBuilder<> builder(&cast);
  Value* plain = builder.Insert(cast.clone());
  cast.replaceAllUsesWith(
      builder.CreateSelect(builder.CreateIsNull(source), Constant::getNullValue(cast.getType()), plain));
  cast.eraseFromParent();
}

/// Changes the types of instructions in place. Types that only describe a layout, as in address arithmetic, may stay:
/// all pointers have one size.
class SpaceMapper {
 public:
  explicit SpaceMapper(Module& module) : module_(module) {}

  void run() {
    for (GlobalVariable* variable : to_vector(make_pointer_range(module_.globals()))) moveIfConstant(*variable);
    for (Function* function : to_vector(make_pointer_range(module_))) retype(*function);
    for (GlobalVariable& variable : module_.globals()) {
      if (variable.hasInitializer()) variable.replaceInitializer(map(variable.getInitializer()));
    }
    for (Function& function : module_) {
      for (Instruction& instruction : instructions(function)) retype(instruction);
      simplifyCasts(function);
    }
    for (GlobalValue* old : replaced_) {
      old->removeDeadConstantUsers();
      old->eraseFromParent();
    }
  }

 private:
  Type* map(Type* type) {
    if (Type* known = types_.lookup(type)) return known;
    Type* mapped = rebuild(type);
    return types_[type] = mapped;
  }

  Type* rebuild(Type* type) {
    if (type->isPointerTy()) {
      const unsigned space = type->getPointerAddressSpace();
      return space == kConstantSpace || space == kGenericSpace ? PointerType::getUnqual(type->getContext()) : type;
    }
    const auto parts = map_to_vector(type->subtypes(), [&](Type* part) { return map(part); });
    if (equal(parts, type->subtypes())) return type;
    if (const auto* vector = dyn_cast<VectorType>(type)) return VectorType::get(parts[0], vector);
    if (type->isArrayTy()) return ArrayType::get(parts[0], type->getArrayNumElements());
    if (const auto* record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, record->isPacked());
    return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), type->isFunctionVarArg());
  }

  Constant* map(Constant* constant) {
    if (Constant* known = constants_.lookup(constant)) return known;
    Constant* mapped = rebuild(constant);
    return constants_[constant] = mapped;
  }

  Constant* rebuild(Constant* constant) {
    Type* type = map(constant->getType());
    if (isa<PoisonValue>(constant)) return PoisonValue::get(type);
    if (isa<UndefValue>(constant)) return UndefValue::get(type);
    if (constant->isNullValue()) return Constant::getNullValue(type);
    if (!isa<ConstantAggregate, ConstantExpr>(constant)) return constant;
    const auto parts = map_to_vector(constant->operands(), [&](Value* part) { return map(cast<Constant>(part)); });
    if (auto* array = dyn_cast<ArrayType>(type)) return ConstantArray::get(array, parts);
    if (auto* record = dyn_cast<StructType>(type)) return ConstantStruct::get(record, parts);
    if (isa<ConstantVector>(constant)) return ConstantVector::get(parts);
    if (!isa<AddrSpaceCastOperator>(constant)) return cast<ConstantExpr>(constant)->getWithOperands(parts, type);
    if (parts[0]->isNullValue()) return Constant::getNullValue(type);
    return ConstantExpr::getPointerBitCastOrAddrSpaceCast(parts[0], type);
  }

  void moveIfConstant(GlobalVariable& variable) {
    if (variable.getAddressSpace() != kConstantSpace) return;
    auto* moved =
        new GlobalVariable(module_, variable.getValueType(), /*isConstant=*/true, GlobalValue::InternalLinkage,
                           variable.getInitializer(), "", &variable, GlobalValue::NotThreadLocal, kGlobalSpace);
    moved->copyAttributesFrom(&variable);
    variable.setInitializer(nullptr);
    constants_[&variable] = ConstantExpr::getAddrSpaceCast(moved, map(variable.getType()));
    replaced_.push_back(&variable);
  }

  void retype(Function& function) {
    auto* type = cast<FunctionType>(map(function.getFunctionType()));
    if (type == function.getFunctionType()) return;
    Function* fresh = Function::Create(type, function.getLinkage(), "", module_);
    fresh->copyAttributesFrom(&function);
    fresh->takeName(&function);
    fresh->updateAfterNameChange();
    fresh->splice(fresh->begin(), &function);
    for (auto [old, parameter] : zip(function.args(), fresh->args())) {
      old.mutateType(parameter.getType());
      old.replaceAllUsesWith(&parameter);
    }
    if (const auto renamed = Intrinsic::remangleIntrinsicFunction(fresh)) {
      replaced_.push_back(fresh);
      fresh = *renamed;
    }
    constants_[&function] = fresh;
    replaced_.push_back(&function);
  }

  void retype(Instruction& instruction) {
    instruction.mutateType(map(instruction.getType()));
    for (Use& operand : instruction.operands()) {
      if (auto* constant = dyn_cast<Constant>(operand)) operand = map(constant);
    }
    if (auto* variable = dyn_cast<AllocaInst>(&instruction))
      variable->setAllocatedType(map(variable->getAllocatedType()));
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr) return;
    call->mutateFunctionType(cast<FunctionType>(map(call->getFunctionType())));
    if (const auto* code = dyn_cast<InlineAsm>(call->getCalledOperand())) {
      call->setCalledOperand(InlineAsm::get(call->getFunctionType(), code->getAsmString(), code->getConstraintString(),
                                            code->hasSideEffects()));
    }
  }

  static void simplifyCasts(Function& function) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* cast = dyn_cast<AddrSpaceCastInst>(&instruction);
      if (cast == nullptr) continue;
      if (cast->getSrcTy() != cast->getDestTy()) {
        keepNullThrough(*cast);
        continue;
      }
      cast->replaceAllUsesWith(cast->getPointerOperand());
      cast->eraseFromParent();
    }
  }

  Module& module_;
  DenseMap<Type*, Type*> types_;
  DenseMap<Constant*, Constant*> constants_;
  SmallVector<GlobalValue*> replaced_;
};

/// A name from the source may have letters that PTX lacks, or be one of its own words.
void numberSymbols(Module& module) {
  unsigned count = 0;
  for (GlobalValue& value : module.global_values()) {
    if (!value.hasLocalLinkage()) continue;
    value.setLinkage(GlobalValue::InternalLinkage);
    value.setName("symbol_" + Twine(count++));
  }
}

}  // namespace

void mapAddressSpaces(Module& module) {
  SpaceMapper(module).run();
  numberSymbols(module);
}

}  // namespace lockstep
