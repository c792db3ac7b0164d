#include "compiler/frontend/program_lifetime.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include <map>

#include "compiler/address_spaces.hpp"
#include "compiler/build_error.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr StringLiteral kConstructorList = "llvm.global_ctors";

using Calls = SmallVector<CallInst*>;

Calls directCalls(Function& function) {
  Calls calls;
  for (Instruction& instruction : instructions(function)) {
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && isa<Function>(call->getCalledOperand())) calls.push_back(call);
  }
  return calls;
}

void emitCall(IRBuilder<>& builder, Function& callee, ArrayRef<Value*> arguments = {}) {
  builder.CreateCall(&callee, arguments)->setCallingConv(callee.getCallingConv());
}

/// Work-items would race to construct it, and no lock can hold back some lanes of a gang.
void refuseGuardedStatics(const Module& module) {
  for (const GlobalVariable& guard : module.globals()) {
    StringRef name = guard.getName().split('.').first;
    if (!name.consume_front("_ZGVZ")) continue;
    throw BuildError("static variable '" + demangle("_ZZ" + name.str()) +
                     "' needs a constructor or a destructor to run, which only one at program scope may");
  }
}

/// An entry may name its object, and Clang leaves that in another address space than the entry's type has.
void repairConstructorList(Module& module) {
  GlobalVariable* list = module.getNamedGlobal(kConstructorList);
  if (list == nullptr) return;
  SmallVector<Constant*> entries;
  for (Value* operand : list->getInitializer()->operands()) {
    auto& entry = *cast<ConstantStruct>(operand);
    Constant* object =
        ConstantExpr::getPointerBitCastOrAddrSpaceCast(entry.getOperand(2), entry.getType()->getElementType(2));
    entries.push_back(ConstantStruct::get(entry.getType(), {entry.getOperand(0), entry.getOperand(1), object}));
  }
  list->setInitializer(ConstantArray::get(cast<ArrayType>(list->getValueType()), entries));
}

/// In the order in which they run.
SmallVector<Function*> takeConstructors(Module& module) {
  GlobalVariable* list = module.getNamedGlobal(kConstructorList);
  if (list == nullptr) return {};
  std::multimap<uint64_t, Function*> byPriority;
  for (unsigned index = 0; const Constant* entry = list->getInitializer()->getAggregateElement(index); ++index) {
    auto* function = dyn_cast<Function>(entry->getAggregateElement(1)->stripPointerCasts());
    if (function == nullptr) continue;
    if (!function->arg_empty()) throw BuildError("constructor '" + demangle(function->getName()) + "' has parameters");
    byPriority.emplace(cast<ConstantInt>(entry->getAggregateElement(0U))->getZExtValue(), function);
  }
  list->eraseFromParent();
  return to_vector(make_second_range(byPriority));
}

/// Adds the calls of `atExit` that `function` leads to, in their order.
void findRegistrations(Function& function, const Function& atExit, SmallPtrSetImpl<Function*>& seen, Calls& found) {
  if (!seen.insert(&function).second) return;
  for (CallInst* call : directCalls(function)) {
    auto& callee = *cast<Function>(call->getCalledOperand());
    if (&callee != &atExit) {
      findRegistrations(callee, atExit, seen, found);
    } else if (call->arg_size() == 1 && isa<Function>(call->getArgOperand(0))) {
      found.push_back(call);
    }
  }
}

/// A flag says whether it has happened: each of several files may have code for an object that they share.
void lowerRegistration(CallInst& registration) {
  Module& module = *registration.getModule();
  IRBuilder<> builder(&registration);
  auto* isDue =
      new GlobalVariable(module, builder.getInt8Ty(), /*isConstant=*/false, GlobalValue::InternalLinkage,
                         builder.getInt8(0), "constructed", nullptr, GlobalValue::NotThreadLocal, kGlobalSpace);
  builder.CreateStore(builder.getInt8(1), isDue);

  Instruction& first = lifetimeKernel(module, kFinalizerKernel).getEntryBlock().front();
  IRBuilder<> finalizer(&first);
  Value* condition = finalizer.CreateIsNotNull(finalizer.CreateLoad(finalizer.getInt8Ty(), isDue));
  finalizer.SetInsertPoint(SplitBlockAndInsertIfThen(condition, first.getIterator(), /*Unreachable=*/false));
  emitCall(finalizer, *cast<Function>(registration.getArgOperand(0)));
  registration.replaceAllUsesWith(Constant::getNullValue(registration.getType()));
  registration.eraseFromParent();
}

}  // namespace

Function& lifetimeKernel(Module& module, const char* name) {
  if (Function* known = module.getFunction(name)) return *known;
  IRBuilder<> builder(module.getContext());
  Function* kernel =
      Function::Create(FunctionType::get(builder.getVoidTy(), false), GlobalValue::ExternalLinkage, name, module);
  kernel->setCallingConv(CallingConv::SPIR_KERNEL);
  kernel->setDoesNotThrow();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "entry", kernel));
  builder.CreateRetVoid();
  return *kernel;
}

void repairLifetimes(Module& module) {
  repairConstructorList(module);
  for (Function& stub : module) {
    StringRef variable = stub.getName();
    if (!stub.hasLocalLinkage() || !variable.consume_front("__dtor_")) continue;
    for (CallInst* call : directCalls(stub)) {
      auto& destructor = *cast<Function>(call->getCalledOperand());
      if (call->arg_size() != 1 || destructor.arg_size() != 1) continue;
      Value* object = call->getArgOperand(0)->stripPointerCasts();
      if (!isa<GlobalVariable>(object)) object = module.getNamedGlobal(variable.split('.').first);
      if (object == nullptr) continue;
      IRBuilder<> builder(call);
      emitCall(builder, destructor, builder.CreateAddrSpaceCast(object, destructor.getArg(0)->getType()));
      call->eraseFromParent();
    }
  }
}

void gatherConstructors(Module& module) {
  refuseGuardedStatics(module);
  const SmallVector<Function*> constructors = takeConstructors(module);
  if (constructors.empty()) return;
  Function& initializer = lifetimeKernel(module, kInitializerKernel);
  IRBuilder<> builder(initializer.getEntryBlock().getTerminator());
  for (Function* constructor : constructors) {
    // Clang makes a kernel of each file's.
    constructor->setCallingConv(CallingConv::SPIR_FUNC);
    emitCall(builder, *constructor);
  }
  const Function* atExit = module.getFunction("atexit");
  if (atExit == nullptr) return;
  SmallPtrSet<Function*, 16> seen;
  Calls registrations;
  findRegistrations(initializer, *atExit, seen, registrations);
  for (CallInst* registration : registrations) lowerRegistration(*registration);
}

}  // namespace lockstep
