#include "compiler/passes/absorb_dot_sums.hpp"

#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>

#include "compiler/analysis/item_function.hpp"

namespace lockstep {

using namespace llvm;
using namespace llvm::PatternMatch;

void absorbDotSums(Function& function) {
  for (Function& primitive : *function.getParent()) {
    if (!isDotPrimitive(primitive.getName().split('.').first)) continue;
    for (CallInst* dot : callsTo(function, primitive.getName())) {
      if (!dot->hasOneUse() || !match(dot->getArgOperand(2), m_Zero())) continue;
      auto* sum = cast<Instruction>(dot->user_back());
      Value* term = nullptr;
      // One in another block may be in a loop that the product has left.
      if (sum->getParent() != dot->getParent() || !match(sum, m_c_Add(m_Specific(dot), m_Value(term)))) continue;
      dot->moveBefore(sum->getIterator());
      dot->setArgOperand(2, term);
      sum->replaceAllUsesWith(dot);
      sum->eraseFromParent();
    }
  }
}

}  // namespace lockstep
