#include "compiler/frontend/math_intrinsics.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace lockstep {
namespace {

/// OpenCL's name for the operation, or nothing if every processor has instructions for it.
StringRef builtinFor(const Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FRem) return "fmod";
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  if (call == nullptr) return {};
  constexpr std::array kNames = {"acos",  "asin", "atan",  "atan2", "cos", "cosh", "exp",  "exp10", "exp2", "fma",
                                 "ldexp", "log",  "log10", "log2",  "pow", "sin",  "sinh", "tan",   "tanh"};
  const StringRef name = Intrinsic::getBaseName(call->getIntrinsicID()).split('.').second;
  if (name == "powi") return "pown";
  return is_contained(kNames, name) ? name : "";
}

/// A type that no overload takes gives a name that is reported as undefined.
std::string mangle(StringRef name, ArrayRef<Type*> parameters) {
  std::string symbol = "_Z" + std::to_string(name.size()) + name.str();
  for (Type* type : parameters) {
    symbol += type->isHalfTy()      ? "Dh"
              : type->isFloatTy()   ? "f"
              : type->isDoubleTy()  ? "d"
              : type->isIntegerTy() ? "i"
                                    : "z";
  }
  return symbol;
}

/// A vector takes one call for each element.
Value* callBuiltin(IRBuilder<>& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  if (auto* vector = dyn_cast<FixedVectorType>(result)) {
    Value* whole = PoisonValue::get(vector);
    for (unsigned index = 0; index < vector->getNumElements(); ++index) {
      SmallVector<Value*> elements;
      for (Value* argument : arguments) {
        elements.push_back(argument->getType()->isVectorTy() ? builder.CreateExtractElement(argument, index)
                                                             : argument);
      }
      whole = builder.CreateInsertElement(whole, callBuiltin(builder, name, vector->getElementType(), elements), index);
    }
    return whole;
  }
  SmallVector<Type*> parameters;
  for (const Value* argument : arguments) parameters.push_back(argument->getType());
  FunctionCallee builtin = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      mangle(name, parameters), FunctionType::get(result, parameters, /*isVarArg=*/false));
  cast<Function>(builtin.getCallee())->setCallingConv(CallingConv::SPIR_FUNC);
  CallInst* call = builder.CreateCall(builtin, arguments);
  call->setCallingConv(CallingConv::SPIR_FUNC);
  return call;
}

void replaceWithCall(Instruction& operation, StringRef name) {
  const auto* intrinsic = dyn_cast<CallInst>(&operation);
  const SmallVector<Value*> arguments(intrinsic != nullptr ? intrinsic->args() : std::as_const(operation).operands());
  IRBuilder<> builder(&operation);
  operation.replaceAllUsesWith(callBuiltin(builder, name, operation.getType(), arguments));
  operation.eraseFromParent();
}

}  // namespace

void callBuiltinsForMath(Module& module) {
  for (Function& function : module) {
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      if (const StringRef name = builtinFor(instruction); !name.empty()) replaceWithCall(instruction, name);
    }
  }
}

}  // namespace lockstep
