#include "compiler/targets/nvptx/gpu_primitives.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/absorb_dot_sums.hpp"
#include "compiler/targets/nvptx/gpu_atomics.hpp"
#include "compiler/targets/target_constants.hpp"
#include "protocol/gpu_variant.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// The primitives that are one instruction with the same operands.
constexpr auto kInstructions = std::to_array<std::pair<StringLiteral, Intrinsic::ID>>({
    {kReciprocalPrimitive, Intrinsic::nvvm_rcp_approx_ftz_f},
    {kRsqrtPrimitive, Intrinsic::nvvm_rsqrt_approx_ftz_f},
    {kUnsignedDotPrimitive, Intrinsic::nvvm_idp4a_u_u},
    {kSignedDotPrimitive, Intrinsic::nvvm_idp4a_s_s},
    {kMixedDotPrimitive, Intrinsic::nvvm_idp4a_u_s},
    {"__ls_approximate_sqrt", Intrinsic::nvvm_sqrt_approx_f},
    {"__ls_approximate_exp2", Intrinsic::nvvm_ex2_approx_ftz},
    {"__ls_approximate_log2", Intrinsic::nvvm_lg2_approx_f},
    {"__ls_approximate_sin", Intrinsic::nvvm_sin_approx_ftz_f},
    {"__ls_approximate_cos", Intrinsic::nvvm_cos_approx_ftz_f},
});

/// Clang marks the divisions that need not be rounded correctly. Those of the built-in library have no mark, and
/// NVPTX has a still quicker instruction for those of fast math.
bool gainsFromApproximation(const Instruction& division) {
  constexpr float kUlpsOfDivFull = 2;
  if (division.getOpcode() != Instruction::FDiv || !division.getType()->getScalarType()->isFloatTy()) return false;
  if (division.hasApproxFunc() || cast<FPMathOperator>(division).getFPAccuracy() < kUlpsOfDivFull) return false;
  const auto* divisor = dyn_cast<Constant>(division.getOperand(1));
  return divisor == nullptr || !divisor->hasExactInverseFP();
}

Value* divideApproximately(IRBuilder<>& builder, Value* dividend, Value* divisor) {
  const auto* type = dyn_cast<FixedVectorType>(dividend->getType());
  if (type == nullptr) return builder.CreateIntrinsic(Intrinsic::nvvm_div_full, {dividend, divisor});
  Value* result = PoisonValue::get(dividend->getType());
  for (unsigned index = 0; index < type->getNumElements(); ++index) {
    Value* left = builder.CreateExtractElement(dividend, index);
    Value* right = builder.CreateExtractElement(divisor, index);
    result =
        builder.CreateInsertElement(result, builder.CreateIntrinsic(Intrinsic::nvvm_div_full, {left, right}), index);
  }
  return result;
}

void lowerCalls(Function& function) {
  IRBuilder<> builder(function.getContext());
  const auto lower = [&](StringRef name, Intrinsic::ID id, ArrayRef<Value*> before = {}) {
    replaceCalls(function, name, [&](CallInst& call) {
      builder.SetInsertPoint(&call);
      SmallVector<Value*> operands(before);
      for (Value* operand : call.args()) {
        const bool isPointer = operand->getType()->isPointerTy();
        operands.push_back(isPointer ? builder.CreateAddrSpaceCast(operand, builder.getPtrTy()) : operand);
      }
      return builder.CreateIntrinsic(call.getType(), id, operands);
    });
  };
  for (const auto& [name, id] : kInstructions) lower(name, id);
  lower("__ls_is_local", Intrinsic::nvvm_isspacep_shared);
  lower("__ls_is_private", Intrinsic::nvvm_isspacep_local);
  // The form that is not `aligned` lets the threads of one warp arrive apart.
  lower(kBarrierPrimitive, Intrinsic::nvvm_barrier_cta_sync_all, {builder.getInt32(0)});
}

/// Clang's own builtins can bring these, for which NVPTX has neither an instruction nor a library.
void lowerForeignIntrinsics(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    auto* call = dyn_cast<IntrinsicInst>(&instruction);
    const Intrinsic::ID id = call == nullptr ? Intrinsic::not_intrinsic : call->getIntrinsicID();
    const bool tiesAway = id == Intrinsic::lround || id == Intrinsic::llround;
    if (tiesAway || id == Intrinsic::lrint || id == Intrinsic::llrint) {
      IRBuilder<> builder(call);
      Value* whole =
          builder.CreateUnaryIntrinsic(tiesAway ? Intrinsic::round : Intrinsic::roundeven, call->getArgOperand(0));
      call->replaceAllUsesWith(builder.CreateFPToSI(whole, call->getType()));
      call->eraseFromParent();
    } else if (id == Intrinsic::prefetch) {
      call->eraseFromParent();
    }
  }
}

}  // namespace

void foldGpuConstants(Function& function, unsigned architecture) {
  constexpr unsigned kFirstWithRedux = 80;
  foldTargetConstants(function, {.hasFma = true,
                                 .computesHalf = true,
                                 .hasApproximations = true,
                                 .hasItemThreads = true,
                                 .reducesWords = architecture >= kFirstWithRedux,
                                 .estimateBits = 22,
                                 .subGroupWidth = kGpuSubGroupSize});
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (!gainsFromApproximation(instruction)) continue;
    IRBuilder<> builder(&instruction);
    instruction.replaceAllUsesWith(divideApproximately(builder, instruction.getOperand(0), instruction.getOperand(1)));
    instruction.eraseFromParent();
  }
}

void lowerGpuPrimitives(Module& module) {
  for (Function& function : module) {
    if (function.isDeclaration()) continue;
    absorbDotSums(function);
    lowerCalls(function);
    lowerGpuAtomics(function);
    lowerForeignIntrinsics(function);
  }
}

}  // namespace lockstep
