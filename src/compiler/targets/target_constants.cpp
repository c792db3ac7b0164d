#include "compiler/targets/target_constants.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Without half arithmetic, the quickest way is to keep the product of two halves as a float, in which it is exact.
Value* multiplyAndAdd(IRBuilder<>& builder, SmallVector<Value*, 3> terms, const TargetConstants& target) {
  Type* type = terms[0]->getType();
  if (type->getScalarType()->isHalfTy() && !target.computesHalf) {
    for (Value*& term : terms) term = builder.CreateFPExt(term, type->getWithNewType(builder.getFloatTy()));
  }
  Value* sum = target.hasFma ? builder.CreateIntrinsic(terms[0]->getType(), Intrinsic::fma, terms)
                             : builder.CreateFAdd(builder.CreateFMul(terms[0], terms[1]), terms[2]);
  return builder.CreateFPTrunc(sum, type);
}

}  // namespace

void foldTargetConstants(Function& function, const TargetConstants& target) {
  const auto fold = [&](StringRef name, unsigned value) {
    replaceCalls(function, name, [&](CallInst& call) { return ConstantInt::get(call.getType(), value); });
  };
  fold("__ls_has_fma", target.hasFma);
  fold("__ls_has_scale", target.hasScale);
  fold("__ls_has_approximations", target.hasApproximations);
  fold("__ls_orders_cheaply", target.ordersCheaply);
  fold("__ls_has_item_threads", target.hasItemThreads);
  fold("__ls_reduces_words", target.reducesWords);
  fold("__ls_estimate_bits", target.estimateBits);
  fold("__ls_sub_group_width", target.subGroupWidth);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call == nullptr || call->getIntrinsicID() != Intrinsic::fmuladd) continue;
    IRBuilder<> builder(call);
    builder.setFastMathFlags(call->getFastMathFlags());
    call->replaceAllUsesWith(multiplyAndAdd(builder, SmallVector<Value*, 3>(call->args()), target));
    call->eraseFromParent();
  }
}

}  // namespace lockstep
