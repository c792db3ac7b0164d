// Loops whose end depends on what other work-items do.
#pragma once

#include <llvm/ADT/SmallVector.h>

namespace llvm {
class Function;
class Instruction;
class Loop;
class Value;
}  // namespace llvm

namespace lockstep {

/// The address of an atomic or volatile access; otherwise null.
llvm::Value* sharedAddress(llvm::Instruction& instruction);

/// Whether the loop repeats a compare-and-swap until no other item comes in between.
bool isRetryLoop(const llvm::Loop& loop);

/// Whether a loop may wait for another work-item, as one that takes a lock does. In a gang it would wait for ever.
bool mayWaitForOtherItems(llvm::Function& item);
/// The read that makes it so, or null.
const llvm::Instruction* findWaitForOtherItems(llvm::Function& item);

/// The reads by which the loop may wait for another work-item in the one way that the standard defines: atomically.
llvm::SmallVector<llvm::Instruction*> atomicPolls(const llvm::Loop& loop);

}  // namespace lockstep
