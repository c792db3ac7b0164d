#pragma once

#include <deque>

#include <llvm/ADT/DenseMap.h>

#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

/// Loads, or stores, of one block that touch neighbouring elements of equal size: the components of a vector, the
/// fields of a structure, or the steps of an unrolled walk along a row. A gang moves them as whole records.
struct AccessGroup {
  struct Member {
    llvm::Instruction* access = nullptr;
    unsigned element = 0;
  };
  llvm::SmallVector<Member, 4> members;  ///< by element, starting at 0
  Member anchor;                         ///< where all are done: the first load or the last store
  unsigned elementBytes = 0;

  [[nodiscard]] unsigned elementCount() const { return members.back().element + 1; }
};

/// Puts each plain load and store whose address differs between lanes into one group, often of one.
class AccessGroups {
 public:
  explicit AccessGroups(const ShapeAnalysis& shapes);

  /// Null for other accesses.
  [[nodiscard]] const AccessGroup* groupOf(const llvm::Instruction& access) const { return groupOf_.lookup(&access); }

 private:
  std::deque<AccessGroup> groups_;
  llvm::DenseMap<const llvm::Instruction*, const AccessGroup*> groupOf_;
};

/// Whether LLVM has efficient vectors of this type.
bool fitsInLane(const llvm::Type& type);

/// The constant distance in bytes between the addresses of neighbouring lanes, if there is one.
std::optional<int64_t> laneStride(const Shape& address, const Gang& gang);

}  // namespace lockstep
