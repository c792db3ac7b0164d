#include "compiler/targets/nvptx/cheapen_instructions.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace lockstep {

using namespace llvm;
using namespace PatternMatch;

namespace {

/// The low bits of 2^23 count ones.
void convertByAdding(UIToFPInst& conversion) {
  constexpr float kTwoTo23 = 0x1p23F;
  constexpr unsigned kMostBits = 16;
  Value* whole = conversion.getOperand(0);
  if (!conversion.getType()->isFloatTy() || whole->getType()->isIntegerTy(1)) return;
  if (computeKnownBits(whole, conversion.getDataLayout()).countMaxActiveBits() > kMostBits) return;
  IRBuilder<> builder(&conversion);
  Value* bits =
      builder.CreateOr(builder.CreateZExtOrTrunc(whole, builder.getInt32Ty()), std::bit_cast<uint32_t>(kTwoTo23));
  conversion.replaceAllUsesWith(builder.CreateFSub(builder.CreateBitCast(bits, conversion.getType()),
                                                   ConstantFP::get(conversion.getType(), kTwoTo23)));
  conversion.eraseFromParent();
}

void testAfterStep(ICmpInst& test) {
  auto* counter = dyn_cast<PHINode>(test.getOperand(0));
  const APInt* bound = nullptr;
  if (counter == nullptr || test.getPredicate() != ICmpInst::ICMP_ULT ||
      !match(test.getOperand(1), m_NonNegative(bound)))
    return;
  for (Value* incoming : counter->incoming_values()) {
    auto* next = dyn_cast<Instruction>(incoming);
    const APInt* step = nullptr;
    if (next == nullptr || next->getParent() != test.getParent() || !next->comesBefore(&test)) continue;
    if (!match(next, m_NUWAdd(m_Specific(counter), m_NonNegative(step)))) continue;
    test.setOperand(0, next);
    test.setOperand(1, ConstantInt::get(counter->getType(), *bound + *step));
    test.setSameSign(false);
    return;
  }
}

}  // namespace

void cheapenInstructions(Function& function) {
  for (Instruction& instruction : make_early_inc_range(instructions(function))) {
    if (auto* test = dyn_cast<ICmpInst>(&instruction)) {
      testAfterStep(*test);
    } else if (auto* conversion = dyn_cast<UIToFPInst>(&instruction)) {
      convertByAdding(*conversion);
    }
  }
}

}  // namespace lockstep
