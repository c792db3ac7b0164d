#include "compiler/frontend/plain_types.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

#include "compiler/address_spaces.hpp"

using namespace llvm;

namespace lockstep {
namespace {

class PlainTypes final : public ValueMapTypeRemapper {
 public:
  Type* remapType(Type* type) override {
    if (auto* opaque = dyn_cast<TargetExtType>(type)) {
      const bool constant = opaque->getName().ends_with("Image") || opaque->getName() == "spirv.Sampler";
      return PointerType::get(type->getContext(), constant ? kConstantSpace : kPrivateSpace);
    }
    if (auto* array = dyn_cast<ArrayType>(type)) {
      return ArrayType::get(remapType(array->getElementType()), array->getNumElements());
    }
    if (auto* function = dyn_cast<FunctionType>(type)) {
      SmallVector<Type*> parameters;
      for (Type* parameter : function->params()) parameters.push_back(remapType(parameter));
      return FunctionType::get(remapType(function->getReturnType()), parameters, function->isVarArg());
    }
    if (auto* structure = dyn_cast<StructType>(type)) return remapStructure(structure);
    return type;
  }

 private:
  /// Only those of lambdas may hold an opaque type.
  Type* remapStructure(StructType* structure) {
    if (Type* known = structures_.lookup(structure)) return known;
    SmallVector<Type*> fields;
    for (Type* field : structure->elements()) fields.push_back(remapType(field));
    const bool isPlain = equal(fields, structure->elements());
    return structures_[structure] =
               isPlain ? structure : StructType::get(structure->getContext(), fields, structure->isPacked());
  }

  DenseMap<Type*, Type*> structures_;
};

void remapTypedAttributes(Function& function, PlainTypes& types) {
  for (Argument& parameter : function.args()) {
    for (const Attribute::AttrKind kind : {Attribute::ByVal, Attribute::StructRet}) {
      if (!parameter.hasAttribute(kind)) continue;
      Type* type = types.remapType(parameter.getAttribute(kind).getValueAsType());
      parameter.addAttr(Attribute::get(function.getContext(), kind, type));
    }
  }
}

/// Moves the body of `old` into a function of another type, leaving the instructions' types to be remapped.
void retype(Function& old, FunctionType* type) {
  Function* function = Function::Create(type, old.getLinkage());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->takeName(&old);
  function->copyAttributesFrom(&old);
  function->copyMetadata(&old, 0);
  function->splice(function->begin(), &old);
  for (auto [from, to] : zip(old.args(), function->args())) {
    from.mutateType(to.getType());
    from.replaceAllUsesWith(&to);
    to.takeName(&from);
  }
  old.replaceAllUsesWith(function);
  old.eraseFromParent();
}

void replaceConversions(Function& conversion) {
  for (User* user : make_early_inc_range(conversion.users())) {
    auto* call = cast<CallInst>(user);
    call->replaceAllUsesWith(IRBuilder<>(call).CreateBitOrPointerCast(call->getArgOperand(0), call->getType()));
    call->eraseFromParent();
  }
  conversion.eraseFromParent();
}

}  // namespace

void usePlainTypes(Module& module) {
  PlainTypes types;
  for (Function& function : make_early_inc_range(module)) {
    remapTypedAttributes(function, types);
    auto* type = cast<FunctionType>(types.remapType(function.getFunctionType()));
    if (type != function.getFunctionType()) retype(function, type);
  }
  ValueToValueMapTy values;
  ValueMapper mapper(values, RF_NoModuleLevelChanges | RF_IgnoreMissingLocals, &types);
  for (Function& function : module) mapper.remapFunction(function);
  for (Function& function : make_early_inc_range(module)) {
    const StringRef name = function.getName();
    if (function.isDeclaration() &&
        (name == "__translate_sampler_initializer" || name.starts_with("_Z11__ls_handle"))) {
      replaceConversions(function);
    }
  }
}

}  // namespace lockstep
