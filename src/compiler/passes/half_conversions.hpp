// Arithmetic that rounds to half, in floats and integers. All of it takes scalars and vectors.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

/// The float that equals the half with these bits.
llvm::Value* floatFromHalfBits(llvm::IRBuilder<>& builder, llvm::Value* bits);

/// The bits of the half nearest to a float.
llvm::Value* nearestHalfBits(llvm::IRBuilder<>& builder, llvm::Value* value);

// A float is *rounded to odd* if it is exact, or else the neighbour of the exact value whose last bit is set. Rounding
// it to half then gives what rounding the exact value would.

llvm::Value* doubleToOddFloat(llvm::IRBuilder<>& builder, llvm::Value* value);

/// The sum of two floats, which must not overflow.
llvm::Value* sumToOddFloat(llvm::IRBuilder<>& builder, llvm::Value* left, llvm::Value* right);

}  // namespace lockstep
