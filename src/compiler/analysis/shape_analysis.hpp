#pragma once

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

#include "compiler/analysis/gang_flow.hpp"
#include "compiler/analysis/shape.hpp"

namespace lockstep {

/// Something that holds for most gangs, and gives an instruction a better shape than can be proved.
struct Assumption {
  enum class Kind : uint8_t {
    SameOutcome,   ///< a comparison comes out the same for all items
    Picks,         ///< a minimum, maximum or select gives its operand number `operand`
    NotBelow,      ///< a saturating difference, or an absolute value, is just the difference or the value
    SameQuotient,  ///< the items lie between the same two multiples of a divisor, shift or mask
    LowBitsKept,   ///< an `and` with a run-time value leaves the bits that tell the items apart
    NoWrap,        ///< an extension's operand does not wrap between items
  };
  Kind kind = Kind::SameOutcome;
  unsigned operand = 0;  ///< the one that differs between items
};

enum class Optimism : uint8_t {
  None,
  Checkable,  ///< assume what can be checked before the gang starts
  Unchecked,  ///< assume everything likely: the shapes are guesses
};

struct ShapeOptions {
  Optimism optimism = Optimism::None;
  GangBits entryBits = 0;  ///< along which the gang may stick out of its range
};

/// The shape of every value of an item function, and the gang's path through it.
/// Needs the form that normalizeControlFlow leaves.
class ShapeAnalysis {
 public:
  ShapeAnalysis(llvm::Function& item, Gang gang, ShapeOptions options);
  /// Over the whole work-group: a value is uniform or it is not.
  explicit ShapeAnalysis(llvm::Function& item);

  [[nodiscard]] Shape shape(const llvm::Value* value) const;
  [[nodiscard]] GangBits dependence(const llvm::Value* value) const;
  [[nodiscard]] const GangFlow& flow() const { return flow_; }
  [[nodiscard]] const llvm::LoopInfo& loops() const { return loops_; }
  [[nodiscard]] const llvm::DominatorTree& dominators() const { return dominators_; }
  [[nodiscard]] const Gang& gang() const { return gang_; }
  [[nodiscard]] const ShapeOptions& options() const { return options_; }
  [[nodiscard]] llvm::Function& function() const { return item_; }
  /// In the order of the definitions. Each may rely on the earlier ones.
  [[nodiscard]] const llvm::MapVector<llvm::Instruction*, Assumption>& assumptions() const { return assumptions_; }

 private:
  void solve();
  bool update(llvm::Instruction& instruction);
  [[nodiscard]] Shape phiShape(const llvm::PHINode& phi) const;
  [[nodiscard]] bool mayAssume(const llvm::Instruction& instruction) const;

  llvm::Function& item_;
  Gang gang_;
  ShapeOptions options_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  GangFlow flow_;
  llvm::DenseMap<const llvm::Value*, Shape> shapes_;
  llvm::DenseSet<const llvm::Value*> knownAtEntry_;
  llvm::MapVector<llvm::Instruction*, Assumption> assumptions_;
};

}  // namespace lockstep
