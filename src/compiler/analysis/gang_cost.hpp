#pragma once

#include "compiler/analysis/access_groups.hpp"
#include "compiler/analysis/sub_group_calls.hpp"
#include "compiler/analysis/vector_machine.hpp"

namespace lockstep {

/// Estimates what a region costs with gangs of different sizes, from one analysis with a gang that has both axes.
class GangCost {
 public:
  GangCost(const ShapeAnalysis& shapes, const VectorMachine& machine,
           const llvm::DenseMap<const llvm::BasicBlock*, unsigned>& tripCounts);

  /// For the whole gang. With one lane, of scalar code.
  [[nodiscard]] double cycles(Gang gang) const;
  [[nodiscard]] unsigned instructionCount(Gang gang) const;
  /// Whether much of the cost depends on data: on how many lanes are active, or where they point.
  [[nodiscard]] bool isUncertain() const;

 private:
  enum class Unit : uint8_t { Free, Arithmetic, Load, Store, Scattered };

  /// What does not depend on the gang's size.
  struct Operation {
    Unit unit = Unit::Free;
    bool alongX = false;  ///< has a copy for each vector of a row
    bool alongY = false;  ///< has a copy for each row
    bool inVectors = false;
    bool missesCache = false;  ///< steps through memory too fast to use a cache line twice
    unsigned bytes = 0;        ///< of the result, for one item
    double cost = 1;           ///< in simple operations for one vector
    double latency = 1;
    unsigned lastUse = 0;  ///< position in the block
  };
  struct Block {
    std::vector<Operation> operations;
    std::vector<Operation> inputs;  ///< values that are used here, and defined outside of the enclosing loop
    double path = 0;                ///< the latency of the longest chain
    double carriedPath = 0;         ///< that of the longest chain from one iteration to the next
    double runs = 1;
    bool diverged = false;
  };

  [[nodiscard]] Operation describe(const llvm::Instruction& instruction) const;
  void describeSubGroupCall(SubGroupCall call, Operation& operation) const;
  void describeAccess(const llvm::Instruction& access, Operation& operation) const;
  [[nodiscard]] Block describe(const llvm::BasicBlock& block) const;
  [[nodiscard]] double copies(const Operation& operation, Gang gang) const;
  [[nodiscard]] double registers(const Operation& operation, Gang gang) const;
  [[nodiscard]] double spillCycles(const Block& block, Gang gang) const;
  [[nodiscard]] double cycles(const Block& block, Gang gang) const;

  const ShapeAnalysis& shapes_;
  const VectorMachine& machine_;
  AccessGroups groups_;
  std::vector<Block> blocks_;
};

}  // namespace lockstep
