// All that is particular to one processor family.
#pragma once

#include "compiler/analysis/vector_machine.hpp"

namespace llvm {
class CallInst;
class Function;
class Module;
class StringRef;
class TargetMachine;
class Value;
}  // namespace llvm

namespace lockstep {

class InstructionSet {
 public:
  explicit InstructionSet(const llvm::TargetMachine& machine);

  [[nodiscard]] const VectorMachine& vectors() const { return vectors_; }

  /// Folds the primitives that are constants of the target, and decides for good which products are fused with their
  /// sums, so that every variant of a kernel rounds alike.
  void foldConstants(llvm::Function& function, unsigned subGroupSize) const;

  /// Lowers the estimates, scalings, dot products and permutations, at every width. A scalar estimate has the same bits
  /// as a vector's.
  void lowerVectorPrimitives(llvm::Module& module) const;

  /// Replaces the operations on halves that the processor lacks. It follows all optimization.
  void supplyHalfArithmetic(llvm::Function& function) const;

  /// The last step before code generation.
  void avoidBackEndFaults(llvm::Function& function) const;

 private:
  enum class Level : unsigned char { Portable, Sse, Avx2, Avx512 };

  llvm::Value* lowerDot(llvm::StringRef primitive, llvm::CallInst& call) const;

  Level level_ = Level::Portable;
  bool hasVnni_ = false;
  bool hasFma_ = true;
  bool convertsHalf_ = true;
  bool computesHalf_ = false;
  VectorMachine vectors_;
};

}  // namespace lockstep
