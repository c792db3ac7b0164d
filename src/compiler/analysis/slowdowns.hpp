// What makes a kernel's code slower than its author may expect, and how to tell the author.
#pragma once

#include <llvm/ADT/SmallVector.h>

#include "protocol/remark.hpp"

namespace llvm {
class DILocation;
class Function;
class Instruction;
}  // namespace llvm

namespace lockstep {

class ShapeAnalysis;

enum class Slowdown : uint8_t {
  Gather,
  Scatter,
  StridedAccess,
  LaneByLaneAccess,
  SerializedAtomic,
  SerializedCall,
  DivergentLoop,
  DivergentBranch,
  // The reasons for a gang of one:
  NotOptimized,
  RunsInOrder,
  WaitsForOthers,
  SingleItem,
  ScalarIsFaster,
};

/// What the widener has had to do for the instructions of an item function.
using SlowInstructions = llvm::SmallVector<std::pair<Slowdown, const llvm::Instruction*>, 0>;

class Remarks {
 public:
  /// Adds those of `slow` that matter and that the author can change, and the divergence that `shapes` shows.
  void addGangCode(const ShapeAnalysis& shapes, const SlowInstructions& slow);
  /// For a region that runs with a gang of one.
  void addScalarCode(Slowdown reason, llvm::Function& region);

  /// In source order, with one of each kind for a line.
  [[nodiscard]] std::vector<Remark> list() const;

 private:
  void add(Slowdown kind, std::vector<SourceLocation> chain);

  std::vector<Remark> remarks_;
};

}  // namespace lockstep
