#include "compiler/check/lane_calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "compiler/passes/host_imports.hpp"
#include "compiler/passes/widen/gang_values.hpp"
#include "protocol/check_shadow.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// The callee's name is this and the import's. Its fixed parameters are the condition and the shared ones.
constexpr StringLiteral kPrefix = "lanes.";
constexpr StringLiteral kRowsMetadata = "lockstep.rows";

/// All of a function's calls take turns with one piece of stack memory.
Value* rowsOf(Function& function, unsigned count) {
  BasicBlock& entry = function.getEntryBlock();
  IRBuilder<> builder(&entry, entry.begin());
  Type* type = ArrayType::get(builder.getInt64Ty(), uint64_t{count} * kMostHookLanes);
  for (Instruction& instruction : entry) {
    auto* rows = dyn_cast<AllocaInst>(&instruction);
    if (rows == nullptr) break;
    if (!rows->hasMetadata(kRowsMetadata)) continue;
    if (rows->getAllocatedType()->getArrayNumElements() < type->getArrayNumElements()) rows->setAllocatedType(type);
    return rows;
  }
  AllocaInst* rows = builder.CreateAlloca(type);
  rows->setAlignment(Align(64));
  rows->setMetadata(kRowsMetadata, MDNode::get(function.getContext(), {}));
  return rows;
}

FunctionType* typeFor(IRBuilder<>& builder, ArrayRef<Value*> arguments, bool isVariadic) {
  return FunctionType::get(builder.getVoidTy(), map_to_vector(arguments, std::mem_fn(&Value::getType)), isVariadic);
}

/// `operand` gives what stands for an argument of `call`: for a row, a vector or the value of the only lane.
CallInst* emitLaneCall(IRBuilder<>& builder, const CallInst& call, Value* active,
                       function_ref<Value*(Value*, bool)> operand) {
  Function& function = *builder.GetInsertBlock()->getParent();
  const unsigned sharedCount = call.getFunctionType()->getNumParams();
  Value* rows = rowsOf(function, call.arg_size() - sharedCount);
  SmallVector<Value*> arguments;
  for (const auto [index, argument] : drop_begin(enumerate(call.args()))) {
    if (index < sharedCount) {
      arguments.push_back(operand(argument, false));
    } else {
      Value* row = builder.CreateInBoundsPtrAdd(rows, builder.getInt64((index - sharedCount) * sizeof(LaneRow)));
      builder.CreateAlignedStore(builder.CreateFreeze(operand(argument, true)), row, Align(64));
    }
  }
  arguments.append({builder.CreateZExt(active, builder.getInt32Ty()), rows});
  FunctionCallee import = function.getParent()->getOrInsertFunction(
      call.getCalledOperand()->getName().drop_front(kPrefix.size()), typeFor(builder, arguments, false));
  auto& declaration = *cast<Function>(import.getCallee());
  markHostImport(declaration, ImportKind::Stateful);
  declaration.setMemoryEffects(MemoryEffects::inaccessibleMemOnly() | MemoryEffects::argMemOnly(ModRefInfo::Ref));
  return builder.CreateCall(import, arguments);
}

}  // namespace

CallInst* createLaneCall(IRBuilder<>& builder, StringRef import, ArrayRef<Value*> shared, ArrayRef<Value*> rows,
                         Value* condition) {
  SmallVector<Value*> arguments{condition != nullptr ? condition : builder.getTrue()};
  append_range(arguments, shared);
  Module& module = *builder.GetInsertBlock()->getModule();
  FunctionCallee callee = module.getOrInsertFunction((kPrefix + import).str(), typeFor(builder, arguments, true));
  auto& function = *cast<Function>(callee.getCallee());
  function.setOnlyAccessesInaccessibleMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  // Merged calls would choose between their shared arguments by work-item.
  function.addFnAttr(Attribute::NoMerge);
  append_range(arguments, rows);
  return builder.CreateCall(callee, arguments);
}

bool hasLaneCalls(const Function& function) {
  return any_of(instructions(function), isLaneCall);
}

bool isLaneCall(const Instruction& instruction) {
  const auto* call = dyn_cast<CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName().starts_with(kPrefix);
}

void widenLaneCall(const CallInst& call, const Mask& mask, GangValues& values) {
  const bool hasVectors = values.gang().lanes > 1;
  values.onlyIf(values.scalar(call.getArgOperand(0), 0), [&] {
    CallInst* last = nullptr;
    for (const unsigned part : itemsOver(values.gang().partBits())) {
      Value* active = values.active(mask, part, hasVectors);
      last = emitLaneCall(values.builder(), call, hasVectors ? values.asBits(active) : active,
                          [&](Value* argument, bool isRow) { return values.get(argument, part, isRow && hasVectors); });
    }
    return last;
  });
  values.forgetConversions();
}

void lowerLaneCalls(Module& module) {
  SmallVector<CallInst*> calls;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      if (isLaneCall(instruction)) calls.push_back(cast<CallInst>(&instruction));
    }
  }
  for (CallInst* call : reverse(calls)) {
    IRBuilder<> builder(SplitBlockAndInsertIfThen(call->getArgOperand(0), call->getIterator(), false));
    emitLaneCall(builder, *call, builder.getTrue(), [](Value* argument, bool) { return argument; });
    call->eraseFromParent();
  }
}

}  // namespace lockstep
