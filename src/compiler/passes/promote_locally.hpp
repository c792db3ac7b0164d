// LLVM's mem2reg walks much of the function for each variable. These search back from each read only as far as the
// writes.
#pragma once

namespace llvm {
class AllocaInst;
class Function;
}  // namespace llvm

namespace lockstep {

/// Turns a variable that is only loaded and stored, as a whole, into SSA values.
void promoteLocally(llvm::AllocaInst& variable);

/// Does that for each such variable that has few accesses.
void promoteLocally(llvm::Function& function);

}  // namespace lockstep
