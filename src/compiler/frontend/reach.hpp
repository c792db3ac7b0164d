#pragma once

#include <llvm/ADT/SetVector.h>

namespace llvm {
class Constant;
class GlobalValue;
}  // namespace llvm

namespace lockstep {

using GlobalSet = llvm::SetVector<llvm::GlobalValue*>;

/// Adds the functions and variables whose addresses are part of `constant`.
void collectGlobals(llvm::Constant& constant, GlobalSet& globals);

/// `roots`, and all that their code and initializers refer to, however indirectly.
GlobalSet reachableFrom(GlobalSet roots);

}  // namespace lockstep
