#include "compiler/targets/target_constants.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;

void foldTargetConstants(Function& function, const TargetConstants& target) {
  const auto fold = [&](StringRef name, unsigned value) {
    replaceCalls(function, name, [&](CallInst& call) { return ConstantInt::get(call.getType(), value); });
  };
  fold("__ls_has_fma", target.hasFma);
  fold("__ls_has_scale", target.hasScale);
  fold("__ls_converts_half", target.convertsHalf);
  fold("__ls_has_approximations", target.hasApproximations);
  fold("__ls_orders_cheaply", target.ordersCheaply);
  fold("__ls_has_item_threads", target.hasItemThreads);
  fold("__ls_estimate_bits", target.estimateBits);
  fold("__ls_sub_group_width", target.subGroupWidth);
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    if (call == nullptr || call->getIntrinsicID() != Intrinsic::fmuladd) continue;
    IRBuilder<> builder(call);
    builder.setFastMathFlags(call->getFastMathFlags());
    const SmallVector<Value*, 3> terms(call->args());
    const bool fuses = target.hasFma && !call->getType()->getScalarType()->isHalfTy();
    call->replaceAllUsesWith(fuses ? builder.CreateIntrinsic(call->getType(), Intrinsic::fma, terms)
                                   : builder.CreateFAdd(builder.CreateFMul(terms[0], terms[1]), terms[2]));
    call->eraseFromParent();
  }
}

}  // namespace lockstep
