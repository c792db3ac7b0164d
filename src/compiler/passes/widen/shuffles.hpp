// Rearranging the elements of several vectors with two-source shuffles.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

using Vectors = llvm::SmallVector<llvm::Value*, 16>;

/// Element n of the result is element `picks[n]` of all sources laid end to end, or poison where that is negative.
/// The sources have one type.
llvm::Value* pickElements(llvm::IRBuilder<>& builder, llvm::ArrayRef<llvm::Value*> sources, llvm::ArrayRef<int> picks);

/// Lane n of the result is the lane of `vector` that the low bits of `indices[n]` name. The indices have 32 bits.
llvm::Value* permuteLanes(llvm::IRBuilder<>& builder, llvm::Value* vector, llvm::Value* indices);

/// `vector` moved up by `distance` lanes, with lanes of `filler` below.
llvm::Value* shiftUp(llvm::IRBuilder<>& builder, llvm::Value* vector, llvm::Value* filler, unsigned distance);

/// Lane n of the result combines the lanes of `vector` up to n.
llvm::Value* scanLanes(llvm::IRBuilder<>& builder, llvm::Value* vector, llvm::Value* identities,
                       llvm::function_ref<llvm::Value*(llvm::Value*, llvm::Value*)> combine);

/// Calls the vector form of a primitive whose operands and result have one type.
llvm::Value* callVectorPrimitive(llvm::IRBuilder<>& builder, llvm::StringRef name,
                                 llvm::ArrayRef<llvm::Value*> operands);

/// `count` elements of `vector` from `first` on, with poison past its end.
llvm::Value* sliceVector(llvm::IRBuilder<>& builder, llvm::Value* vector, unsigned first, unsigned count);

/// The same elements in vectors of `width`. Both widths are powers of two.
Vectors regroup(llvm::IRBuilder<>& builder, Vectors vectors, unsigned width);

/// From N vectors that hold records of N fields to one vector for each field. N is a power of two.
Vectors recordsToFields(llvm::IRBuilder<>& builder, Vectors records);

/// The inverse of recordsToFields.
Vectors fieldsToRecords(llvm::IRBuilder<>& builder, Vectors fields);

}  // namespace lockstep
