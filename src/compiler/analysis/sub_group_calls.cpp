#include "compiler/analysis/sub_group_calls.hpp"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "builtins/lane_operations.h"
#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

namespace {

Value* createCall(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands) {
  auto* type = FunctionType::get(result, map_to_vector(operands, std::mem_fn(&Value::getType)), false);
  FunctionCallee callee = builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type);
  cast<Function>(callee.getCallee())->setConvergent();
  return builder.CreateCall(callee, operands);
}

}  // namespace

SubGroupCall subGroupCallOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (call == nullptr) return SubGroupCall::None;
  return StringSwitch<SubGroupCall>(call->getCalledOperand()->getName())
      .Case(kGatherPrimitive, SubGroupCall::Gather)
      .Case(kSubGroupBarrierPrimitive, SubGroupCall::Barrier)
      .Case(kBallotPrimitive, SubGroupCall::Ballot)
      .StartsWith("__ls_sub_group_shuffle_", SubGroupCall::Shuffle)
      .StartsWith("__ls_sub_group_reduce_", SubGroupCall::Reduce)
      .StartsWith("__ls_sub_group_scan_", SubGroupCall::Scan)
      .Default(SubGroupCall::None);
}

unsigned literalOperand(const CallInst& call, LaneOperand operand) {
  return cast<ConstantInt>(call.getArgOperand(operand))->getZExtValue();
}

Value* createGather(IRBuilderBase& builder) {
  return createCall(builder, kGatherPrimitive, builder.getVoidTy(), {});
}

Value* createBallot(IRBuilderBase& builder, Value* predicate) {
  return createCall(builder, kBallotPrimitive, builder.getInt32Ty(), predicate);
}

Value* createLeastInSubGroup(IRBuilderBase& builder, Value* value) {
  Value* highest = builder.getInt32(UINT32_MAX);
  return createCall(builder, "__ls_sub_group_reduce_uint", builder.getInt32Ty(),
                    {value, builder.getInt32(kLaneUnsignedMin), highest, highest});
}

}  // namespace lockstep
