// How the values and masks of a gang are held in LLVM values.
#pragma once

#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/shape_analysis.hpp"
#include "compiler/analysis/slowdowns.hpp"

namespace lockstep {

/// One LLVM value for each item in itemsOver(bits): a scalar, or the vector of the part that starts at that item.
struct Copies {
  GangBits bits = 0;
  bool vectors = false;
  llvm::SmallVector<llvm::Value*, 4> values;

  [[nodiscard]] llvm::Value* at(unsigned item) const { return values[rankOver(bits, item)]; }
};

/// Which items are active.
struct Mask {
  GangBits bits = 0;  ///< along which that may differ
  Copies copies;      ///< vectors if `bits` has a lane bit
  bool mayBeEmpty = false;

  [[nodiscard]] bool isFull() const { return bits == 0 && !mayBeEmpty; }
};

/// Maps the values of an item function to those of its gang's function, converting between forms on demand.
/// A value that varies across lanes is held as vectors. Any other is held as the scalar base of each segment.
/// Invariant: within a segment that has an active item, inactive items also hold what the shape says.
class GangValues {
 public:
  GangValues(const ShapeAnalysis& shapes, llvm::IRBuilder<>& builder, SlowInstructions* slow)
      : shapes_(shapes), builder_(builder), slow_(slow) {}

  [[nodiscard]] const ShapeAnalysis& shapes() const { return shapes_; }
  [[nodiscard]] const Gang& gang() const { return shapes_.gang(); }
  [[nodiscard]] llvm::IRBuilder<>& builder() const { return builder_; }
  [[nodiscard]] llvm::VectorType* vectorOf(llvm::Type* element) const;

  /// The copies that `value` needs, still without their values.
  [[nodiscard]] Copies layoutOf(const llvm::Value& value) const;
  void define(const llvm::Value& value, Copies copies) { copies_[&value] = std::move(copies); }
  /// Defines `value` by making each copy that it needs from that copy's first item.
  void define(const llvm::Value& value, llvm::function_ref<llvm::Value*(unsigned item, bool vector)> make);

  llvm::Value* scalar(llvm::Value* value, unsigned item);
  /// The lanes of the part that holds `item`. The result is remembered until forgetConversions().
  llvm::Value* vector(llvm::Value* value, unsigned item);
  llvm::Value* get(llvm::Value* value, unsigned item, bool asVector) {
    return asVector ? vector(value, item) : scalar(value, item);
  }
  /// To be called when the code emitted so far may no longer dominate what follows.
  void forgetConversions() { converted_.clear(); }
  /// The offsets that `shape` gives the lanes of the part that holds `item`.
  llvm::Constant* laneOffsets(const Shape& shape, unsigned item, llvm::Type* element) const;

  [[nodiscard]] Mask fullMask() const;
  [[nodiscard]] Copies maskLayout(GangBits bits) const;
  /// The items of `mask` for which `condition` is `outcome`.
  Mask restrict(const Mask& mask, llvm::Value* condition, bool outcome);
  /// Active wherever `mask` has an active item that agrees on `bits`.
  Mask reduce(const Mask& mask, GangBits bits);
  llvm::Value* any(const Mask& mask) { return reduce(mask, 0).copies.values.front(); }
  llvm::Value* active(const Mask& mask, unsigned item, bool asVector);
  /// The lanes of a vector of i1 as the bits of an integer.
  llvm::Value* asBits(llvm::Value* lanes);

  /// Emits `body` under a branch. Returns its result, if any, which is poison where it did not run.
  llvm::Value* onlyIf(llvm::Value* condition, llvm::function_ref<llvm::Value*()> body);

  /// Stack memory, aligned for any type.
  llvm::Value* temporary(llvm::Type* type, unsigned count);
  /// A pointer of the given type to memory that inactive items may read and write.
  llvm::Value* sink(llvm::Type* pointerType);

  void noteSlow(Slowdown kind, const llvm::Instruction& instruction) const {
    if (slow_ != nullptr) slow_->emplace_back(kind, &instruction);
  }

 private:
  llvm::Value* advance(llvm::Value* base, llvm::Constant* offset, const Shape& shape);

  const ShapeAnalysis& shapes_;
  llvm::IRBuilder<>& builder_;
  SlowInstructions* slow_;
  llvm::DenseMap<const llvm::Value*, Copies> copies_;
  llvm::DenseMap<std::pair<const llvm::Value*, unsigned>, llvm::Value*> converted_;
  llvm::Value* sink_ = nullptr;
};

}  // namespace lockstep
