#include "compiler/passes/make_item_function.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/host_imports.hpp"

namespace lockstep {

using namespace llvm;
using Kind = PointerSource::Kind;

namespace {

constexpr StringLiteral kScratchPrimitive = "__ls_group_scratch";

bool isPointerArgument(const ArgInfo& argument) {
  return is_contained({ArgKind::GlobalPointer, ArgKind::ConstantPointer, ArgKind::LocalPointer}, argument.kind);
}

SmallVector<GlobalVariable*> localVariablesOf(Function& kernel) {
  SmallVector<GlobalVariable*> variables;
  for (GlobalVariable& variable : kernel.getParent()->globals()) {
    if (variable.getAddressSpace() != kLocalSpace) continue;
    convertUsersOfConstantsToInstructions({&variable}, &kernel);
    const auto isInKernel = [&](const User* user) {
      return isa<Instruction>(user) && cast<Instruction>(user)->getFunction() == &kernel;
    };
    if (any_of(variable.users(), isInKernel)) variables.push_back(&variable);
  }
  return variables;
}

Function* declareItemFunction(Function& kernel, const KernelInfo& info, ArrayRef<Type*> pointers) {
  IRBuilder<> types(kernel.getContext());
  SmallVector<Type*> parameters(5, types.getInt32Ty());
  parameters.append(3, types.getInt64Ty());
  parameters.push_back(types.getPtrTy(kConstantSpace));
  parameters.append(4, types.getPtrTy());
  parameters.append(pointers.begin(), pointers.end());
  Function* item = Function::Create(FunctionType::get(types.getVoidTy(), parameters, false),
                                    GlobalValue::InternalLinkage, "item", kernel.getParent());
  item->setDoesNotThrow();
  item->setConvergent();
  for (const Param own : {Param::ItemMemory, Param::SavedIn, Param::SavedOut}) {
    param(*item, own)->addAttr(Attribute::NoAlias);
  }
  markLaunchBlock(*param(*item, Param::LaunchBlock), info);
  return item;
}

void markAligned(Argument& pointer) {
  pointer.addAttr(Attribute::getWithAlignment(pointer.getContext(), Align(kMaxTypeAlignment)));
}

Value* readValueArgument(const LaunchReader& launch, const ArgInfo& info, const Argument& parameter) {
  IRBuilder<>& builder = launch.builder;
  if (info.kind == ArgKind::Sampler)
    return builder.CreateIntToPtr(launch.read(builder.getInt32Ty(), info.offset), parameter.getType());
  if (info.kind == ArgKind::Image) return launch.address(info.offset);
  if (parameter.hasByValAttr()) return builder.CreateAddrSpaceCast(launch.address(info.offset), parameter.getType());
  return launch.read(parameter.getType(), info.offset);
}

/// LLVM lets a call move past accesses through `noalias` parameters. It does not let a fence.
void fenceBarriers(Function& item) {
  for (const StringRef name : {kBarrierPrimitive, kSubGroupBarrierPrimitive}) {
    for (CallInst* call : callsTo(item, name)) {
      IRBuilder<>(call).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
      IRBuilder<>(call->getNextNode()).CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
    }
  }
}

bool makesPointers(Function& item) {
  return any_of(instructions(item), [&](const Instruction& instruction) {
    if (isa<IntToPtrInst>(instruction)) return instruction.getType()->getPointerAddressSpace() != kConstantSpace;
    const auto* load = dyn_cast<LoadInst>(&instruction);
    if (load == nullptr || !load->getType()->isPtrOrPtrVectorTy()) return false;
    const Value* object = getUnderlyingObject(load->getPointerOperand());
    return !isa<AllocaInst>(object) && object != param(item, Param::LaunchBlock);
  });
}

}  // namespace

ItemFunction makeItemFunction(Function& kernel, const KernelInfo& info) {
  ItemFunction result{.runsInOrder = kernel.hasFnAttribute(kInOrderAttribute)};
  SmallVector<Type*> types;
  for (const auto [argument, parameter] : zip(info.args, kernel.args())) {
    if (!isPointerArgument(argument)) continue;
    result.pointers.push_back(
        {argument.kind == ArgKind::LocalPointer ? Kind::LocalArgument : Kind::Buffer, argument.offset});
    types.push_back(parameter.getType());
  }
  const SmallVector<GlobalVariable*> variables = localVariablesOf(kernel);
  for (const GlobalVariable* variable : variables) {
    result.pointers.push_back({Kind::LocalVariable, result.staticLocalBytes, variable});
    result.staticLocalBytes +=
        alignTo(kernel.getDataLayout().getTypeAllocSize(variable->getValueType()), kMaxTypeAlignment);
  }
  if (!callsTo(kernel, kScratchPrimitive).empty()) result.pointers.push_back({Kind::GroupScratch});
  types.resize(result.pointers.size(), PointerType::get(kernel.getContext(), kLocalSpace));

  Function& item = *(result.function = declareItemFunction(kernel, info, types));
  for (const auto [index, source] : enumerate(result.pointers)) {
    Argument& pointer = *param(item, Param::FirstPointer, index);
    const unsigned space = pointer.getType()->getPointerAddressSpace();
    if (space != kGlobalSpace) pointer.addAttr(Attribute::NoAlias);
    if (space == kConstantSpace) pointer.addAttr(Attribute::ReadOnly);
    if (space == kLocalSpace) markAligned(pointer);
  }

  IRBuilder<> builder(BasicBlock::Create(kernel.getContext(), "", &item));
  const LaunchReader launch{builder, param(item, Param::LaunchBlock)};
  Argument* next = item.arg_end() - result.pointers.size();
  SmallVector<Value*> arguments;
  for (auto [argument, parameter] : zip(info.args, kernel.args())) {
    // `restrict` moves to the parameter, where it outlasts inlining.
    if (parameter.hasNoAliasAttr() && isPointerArgument(argument)) next->addAttr(Attribute::NoAlias);
    parameter.removeAttr(Attribute::NoAlias);
    arguments.push_back(isPointerArgument(argument) ? next++ : readValueArgument(launch, argument, parameter));
  }
  CallInst* call = builder.CreateCall(&kernel, arguments);
  call->setAttributes(kernel.getAttributes());
  builder.CreateRetVoid();
  InlineFunctionInfo unused;
  InlineFunction(*call, unused);

  for (GlobalVariable* variable : variables) {
    // Inlining has folded the variable's constant offsets into constants again.
    convertUsersOfConstantsToInstructions({variable}, &item);
    variable->replaceUsesWithIf(next++, [&](const Use& use) {
      return isa<Instruction>(use.getUser()) && cast<Instruction>(use.getUser())->getFunction() == &item;
    });
  }
  replaceCalls(item, kScratchPrimitive, [&](CallInst&) { return next; });
  replaceCalls(item, "__ls_launch_header", [&](CallInst&) { return launch.block; });
  fenceBarriers(item);
  return result;
}

void removeCompilerFences(Function& item) {
  for (BasicBlock& block : item) {
    for (Instruction& instruction : make_early_inc_range(block)) {
      const auto* fence = dyn_cast<FenceInst>(&instruction);
      if (fence != nullptr && fence->getSyncScopeID() == SyncScope::SingleThread) instruction.eraseFromParent();
    }
  }
}

Value* bindPointers(const ItemFunction& item, const LaunchReader& launch, Value* arena,
                    SmallVectorImpl<Value*>& arguments) {
  IRBuilder<>& builder = launch.builder;
  Value* dynamicLocals = builder.CreatePtrAdd(arena, builder.getInt64(item.staticLocalBytes));
  Value* dynamicBytes = launch.read(builder.getInt32Ty(), offsetof(LaunchHeader, dynamicLocalBytes));
  Value* scratch = builder.CreatePtrAdd(dynamicLocals, builder.CreateZExt(dynamicBytes, builder.getInt64Ty()));
  Value* end = scratch;
  for (const auto [index, source] : enumerate(item.pointers)) {
    const Argument& parameter = *param(*item.function, Param::FirstPointer, index);
    Value* pointer = scratch;
    switch (source.kind) {
      case Kind::Buffer: pointer = launch.read(builder.getPtrTy(kGlobalSpace), source.offset); break;
      case Kind::LocalVariable: pointer = builder.CreatePtrAdd(arena, builder.getInt64(source.offset)); break;
      case Kind::LocalArgument:
        pointer = builder.CreatePtrAdd(dynamicLocals, launch.read(builder.getInt64Ty(), source.offset));
        break;
      case Kind::GroupScratch:
        end = builder.CreatePtrAdd(scratch,
                                   builder.CreateMul(launch.paddedGroupSize(), builder.getInt64(kScratchBytesPerItem)));
    }

    arguments.push_back(builder.CreateAddrSpaceCast(pointer, parameter.getType()));
  }
  return end;
}

void applyBufferFacts(const ItemFunction& item, const KernelInfo& info, const KnownLaunch& known) {
  Function& function = *item.function;
  const bool closed = !makesPointers(function) && !item.runsInOrder;
  // The private memory of a whole group is indexed as one object.
  const bool smallPrivateMemory = info.privateBytes * kMaxGroupSize <= uint64_t{1} << 30;
  if (closed && smallPrivateMemory && known.has(kSmallBuffers)) function.addFnAttr(kSmallBuffersAttribute);
  for (const auto [index, source] : enumerate(item.pointers)) {
    if (source.kind != Kind::Buffer) continue;
    Argument& pointer = *param(function, Param::FirstPointer, index);
    if (closed && known.has(kDistinctBuffers)) pointer.addAttr(Attribute::NoAlias);
    if (known.has(kAlignedBuffers)) markAligned(pointer);
  }
}

}  // namespace lockstep
