#include "compiler/frontend/reach.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>

using namespace llvm;

namespace lockstep {
namespace {

void collectFromOperands(User& user, GlobalSet& globals) {
  for (Value* operand : user.operands()) {
    if (auto* constant = dyn_cast_or_null<Constant>(operand)) collectGlobals(*constant, globals);
  }
}

}  // namespace

void collectGlobals(Constant& constant, GlobalSet& globals) {
  if (auto* global = dyn_cast<GlobalValue>(&constant)) {
    globals.insert(global);
  } else {
    collectFromOperands(constant, globals);
  }
}

GlobalSet reachableFrom(GlobalSet roots) {
  for (size_t next = 0; next < roots.size(); ++next) {
    if (auto* function = dyn_cast<Function>(roots[next])) {
      for (Instruction& instruction : instructions(function)) collectFromOperands(instruction, roots);
    } else {
      collectFromOperands(*roots[next], roots);
    }
  }
  return roots;
}

}  // namespace lockstep
