#include "compiler/passes/guard_divisions.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>

namespace lockstep {

using namespace llvm;

Value* safeDivisor(IRBuilder<>& builder, unsigned opcode, Value* dividend, Value* divisor) {
  if (PatternMatch::match(divisor, PatternMatch::m_StrictlyPositive())) return divisor;
  Type* type = divisor->getType();
  Constant* one = ConstantInt::get(type, 1);
  divisor = builder.CreateFreeze(divisor);
  if (opcode == Instruction::UDiv || opcode == Instruction::URem) {
    return builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, one);
  }
  Constant* least = ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits()));
  Value* overflows = builder.CreateLogicalAnd(builder.CreateICmpEQ(divisor, Constant::getAllOnesValue(type)),
                                              builder.CreateICmpEQ(dividend, least));
  return builder.CreateSelect(builder.CreateOr(builder.CreateIsNull(divisor), overflows), one, divisor);
}

void guardDivisions(Function& function) {
  for (Instruction& instruction : instructions(function)) {
    if (!instruction.isIntDivRem()) continue;
    IRBuilder<> builder(&instruction);
    instruction.setOperand(
        1, safeDivisor(builder, instruction.getOpcode(), instruction.getOperand(0), instruction.getOperand(1)));
  }
}

}  // namespace lockstep
