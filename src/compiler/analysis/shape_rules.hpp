// What each kind of instruction does to the shapes of its operands.
#pragma once

#include <optional>

#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

/// Only pointers and integers of 2 to 64 bits can be affine.
bool hasStrides(const llvm::Type& type);

/// The shape of any instruction but a phi.
Shape provenShape(const llvm::Instruction& instruction, const ShapeAnalysis& shapes);

struct LikelyShape {
  Shape shape;
  Assumption assumption;
};

/// A better shape than the proven one, if most gangs will have it.
std::optional<LikelyShape> likelyShape(const llvm::Instruction& instruction, const ShapeAnalysis& shapes);

/// The divisor that a division, a remainder, a right shift or a mask of low bits amounts to, if it is constant.
std::optional<uint64_t> constantDivisor(const llvm::Instruction& instruction);

}  // namespace lockstep
