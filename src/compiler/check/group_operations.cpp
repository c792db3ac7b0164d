#include "compiler/check/group_operations.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include "compiler/frontend/executable.hpp"
#include "protocol/check_shadow.hpp"

namespace lockstep {

using namespace llvm;

namespace {

constexpr StringLiteral kAsyncMetadata = "lockstep.async";

enum class Operation : uint8_t { None, Barrier, SubGroupBarrier, Wait, AsyncCopy, GroupFunction };

Operation operationOf(const Function& function) {
  StringRef name = function.getName();
  size_t length = 0;
  if (!isBuiltin(function) || !name.consume_front("_Z") || name.consumeInteger(10, length)) return Operation::None;
  name = name.take_front(length);
  if (name == "barrier" || name == "work_group_barrier") return Operation::Barrier;
  if (name == "sub_group_barrier") return Operation::SubGroupBarrier;
  if (name == "wait_group_events") return Operation::Wait;
  if (name == "async_work_group_copy" || name == "async_work_group_strided_copy") return Operation::AsyncCopy;
  const bool isCollective =
      name.consume_front("work_group_") &&
      (is_contained({"all", "any", "broadcast"}, name) || name.starts_with("reduce_") || name.starts_with("scan_"));
  return isCollective ? Operation::GroupFunction : Operation::None;
}

void markAsyncAccesses(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (isa<LoadInst, StoreInst>(instruction))
      instruction.setMetadata(kAsyncMetadata, MDNode::get(function.getContext(), {}));
    const auto* call = dyn_cast<CallInst>(&instruction);
    if (call != nullptr && call->getCalledFunction() != nullptr) markAsyncAccesses(*call->getCalledFunction());
  }
}

void addMark(IRBuilder<>& builder, StringRef name, Value* fences) {
  FunctionCallee mark =
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, builder.getVoidTy(), builder.getInt32Ty());
  // Each call stays where it is, and keeps its line.
  cast<Function>(mark.getCallee())->addFnAttr(Attribute::NoMerge);
  cast<Function>(mark.getCallee())->setConvergent();
  cast<Function>(mark.getCallee())->setDoesNotThrow();
  builder.CreateCall(mark, fences);
}

void markCall(CallInst& call, Operation operation) {
  if (operation == Operation::None || operation == Operation::AsyncCopy) return;
  IRBuilder<> builder(&call);
  Value* fences = builder.getInt32(kFenceLocal | (operation == Operation::Wait ? kFenceCopies : kFenceGlobal));
  if (operation == Operation::Barrier || operation == Operation::SubGroupBarrier) {
    fences = builder.CreateAnd(call.getArgOperand(0), fences);
  }
  if (operation != Operation::SubGroupBarrier) addMark(builder, kArriveMark, fences);
  builder.SetInsertPoint(call.getParent(), std::next(call.getIterator()));
  addMark(builder, operation == Operation::SubGroupBarrier ? kSubGroupMark : kResumeMark, fences);
}

}  // namespace

void markGroupOperations(Module& module) {
  for (Function& function : module) {
    const Operation operation = operationOf(function);
    if (operation == Operation::AsyncCopy) markAsyncAccesses(function);
    // One built-in may call another, and counts as one barrier.
    if (operation != Operation::None) continue;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || call->getCalledFunction() == nullptr) continue;
      // An access group is the one kind of metadata that SROA hands down from a copy to its pieces.
      if (isa<MemTransferInst>(call)) {
        call->setMetadata(LLVMContext::MD_access_group, MDNode::getDistinct(module.getContext(), {}));
      }
      markCall(*call, operationOf(*call->getCalledFunction()));
    }
  }
}

bool isInAsyncCopy(const Instruction& access) {
  return access.hasMetadata(kAsyncMetadata);
}

bool copiesAggregate(const Instruction& access) {
  return isa<MemTransferInst>(access) || access.hasMetadata(LLVMContext::MD_access_group);
}

}  // namespace lockstep
