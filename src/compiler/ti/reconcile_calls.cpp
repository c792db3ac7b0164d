#include "compiler/ti/reconcile_calls.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/build_error.hpp"
#include "compiler/frontend/executable.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Null if the value would be lost.
Value* convert(IRBuilder<>& builder, Value* value, Type* to, bool isSigned) {
  Type* from = value->getType();
  if (from == to) return value;
  if (from->isVectorTy() || to->isVectorTy()) {
    return CastInst::isBitCastable(from, to) ? builder.CreateBitCast(value, to) : nullptr;
  }
  if (from->isVoidTy() || from->isAggregateType() || to->isAggregateType()) return nullptr;
  if (to->isIntegerTy(1)) {
    Constant* zero = Constant::getNullValue(from);
    return from->isFloatingPointTy() ? builder.CreateFCmpUNE(value, zero) : builder.CreateICmpNE(value, zero);
  }
  if (from->isPointerTy() && !to->isPointerTy() && !to->isIntegerTy(64)) return nullptr;
  if (to->isPointerTy() && from->isFloatingPointTy()) return nullptr;
  return builder.CreateCast(CastInst::getCastOpcode(value, isSigned, to, true), value, to);
}

class CallRewriter {
 public:
  CallRewriter(CallInst& call, Function& callee) : call_(call), callee_(callee), builder_(&call) {}

  void rewrite() {
    if (call_.arg_size() != callee_.arg_size()) {
      refuse("with " + std::to_string(call_.arg_size()) + " arguments, and it takes " +
             std::to_string(callee_.arg_size()));
    }
    SmallVector<Value*> arguments;
    for (const Argument& parameter : callee_.args()) arguments.push_back(argumentFor(parameter));
    CallInst* direct = builder_.CreateCall(&callee_, arguments);
    direct->setCallingConv(callee_.getCallingConv());
    direct->setAttributes(callee_.getAttributes().removeFnAttributes(callee_.getContext()));
    if (!call_.use_empty()) replaceResult(*direct);
    call_.eraseFromParent();
  }

 private:
  [[noreturn]] void refuse(const std::string& how) const {
    throw BuildError(quotedName(*call_.getFunction()) + " calls " + quotedName(callee_) + " " + how);
  }

  Value* argumentFor(const Argument& parameter) {
    const unsigned index = parameter.getArgNo();
    const auto copiedBytes = [&](Type* type) {
      return type == nullptr ? 0 : callee_.getDataLayout().getTypeAllocSize(type).getFixedValue();
    };
    Value* argument =
        convert(builder_, call_.getArgOperand(index), parameter.getType(), !call_.paramHasAttr(index, Attribute::ZExt));
    if (argument == nullptr ||
        copiedBytes(call_.getAttributes().getParamByValType(index)) != copiedBytes(parameter.getParamByValType())) {
      refuse("with an argument " + std::to_string(index + 1) + " that its parameter cannot hold");
    }
    return argument;
  }

  /// Where the caller converts the supposed `int` at once, it gets the true result instead.
  void bypassInt(Instruction& supposed, CallInst& result) {
    Type* type = result.getType();
    for (User* user : make_early_inc_range(supposed.users())) {
      auto* instruction = cast<Instruction>(user);
      const auto* test = dyn_cast<ICmpInst>(user);
      const auto* other = test == nullptr ? nullptr : dyn_cast<Constant>(test->getOperand(1));
      if (isa<SExtInst>(user) && type->isPointerTy()) bypassInt(*instruction, result);
      Value* replacement = nullptr;
      if (isa<SIToFPInst, SExtInst, IntToPtrInst>(user)) {
        replacement = convert(builder_, &result, user->getType(), true);
      } else if (type->isPointerTy() && other != nullptr && other->isNullValue() && test->isEquality()) {
        replacement = builder_.CreateICmp(test->getPredicate(), &result, Constant::getNullValue(type));
      }
      if (replacement == nullptr) continue;
      instruction->replaceAllUsesWith(replacement);
      instruction->eraseFromParent();
    }
  }

  void replaceResult(CallInst& result) {
    Type* type = result.getType();
    if (type->isVoidTy()) refuse("for a result, and it returns none");
    const bool isSigned = !callee_.hasRetAttribute(Attribute::ZExt);
    const bool exceedsInt = !type->isIntegerTy() || type->getIntegerBitWidth() > 32;
    if (call_.getType()->isIntegerTy(32) && exceedsInt) {
      bypassInt(call_, result);
      if (call_.use_empty()) return;
      if (!type->isIntegerTy()) refuse("as if it returned an int: declare it");
    }
    Value* converted = convert(builder_, &result, call_.getType(), isSigned);
    if (converted == nullptr) refuse("for a result of another type than it returns");
    call_.replaceAllUsesWith(converted);
  }

  CallInst& call_;
  Function& callee_;
  IRBuilder<> builder_;
};

SmallVector<CallInst*> callsIn(Module& module, function_ref<bool(const CallInst&)> isWanted) {
  SmallVector<CallInst*> calls;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && isWanted(*call)) calls.push_back(call);
    }
  }
  return calls;
}

Constant* numberOf(const Function& function, size_t index) {
  return ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(function.getContext()), index + 1),
                                   function.getType());
}

void dispatch(CallInst& call, ArrayRef<Function*> targets) {
  IRBuilder<> builder(&call);
  Value* result = PoisonValue::get(call.getType()->isVoidTy() ? builder.getInt1Ty() : call.getType());
  Value* isKnown = builder.getFalse();
  for (const auto [index, target] : enumerate(targets)) {
    if (target->getFunctionType() != call.getFunctionType()) continue;
    BasicBlock* before = call.getParent();
    Value* isTarget = builder.CreateICmpEQ(call.getCalledOperand(), numberOf(*target, index));
    isKnown = builder.CreateOr(isKnown, isTarget);
    auto* direct = cast<CallInst>(call.clone());
    direct->setCalledFunction(target);
    direct->insertBefore(SplitBlockAndInsertIfThen(isTarget, call.getIterator(), false)->getIterator());
    builder.SetInsertPoint(&call);
    if (call.getType()->isVoidTy()) continue;
    PHINode* merged = builder.CreatePHI(call.getType(), 2);
    merged->addIncoming(result, before);
    merged->addIncoming(direct, direct->getParent());
    result = merged;
  }
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(builder.CreateNot(isKnown), call.getIterator(), true));
  builder.CreateCall(call.getModule()->getOrInsertFunction("__kernel_abort", builder.getVoidTy()));
  if (!call.use_empty()) call.replaceAllUsesWith(result);
  call.eraseFromParent();
}

}  // namespace

void reconcileCalls(Module& module) {
  const auto isMismatched = [](const CallInst& call) {
    const auto* callee = dyn_cast<Function>(call.getCalledOperand());
    return callee != nullptr && !callee->isVarArg() && callee->getFunctionType() != call.getFunctionType();
  };
  for (CallInst* call : callsIn(module, isMismatched)) {
    CallRewriter(*call, *cast<Function>(call->getCalledOperand())).rewrite();
  }
}

void resolveIndirectCalls(Module& module) {
  const auto takesAddress = [](const Use& use) {
    const auto* call = dyn_cast<CallInst>(use.getUser());
    return call == nullptr || !call->isCallee(&use);
  };
  SmallVector<Function*> targets;
  for (Function& function : module) {
    function.removeDeadConstantUsers();
    if (none_of(function.uses(), takesAddress)) continue;
    function.replaceUsesWithIf(numberOf(function, targets.size()), takesAddress);
    targets.push_back(&function);
  }
  const auto isIndirect = [](const CallInst& call) {
    return !isa<Function>(call.getCalledOperand()) && !call.isInlineAsm();
  };
  for (CallInst* call : callsIn(module, isIndirect)) dispatch(*call, targets);
}

}  // namespace lockstep
