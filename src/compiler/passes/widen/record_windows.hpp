// Moving the records of one vector's lanes between memory and registers, with as few contiguous accesses as possible.
#pragma once

#include "compiler/analysis/vector_machine.hpp"
#include "compiler/passes/widen/shuffles.hpp"

namespace lockstep {

/// Where the lanes' records lie. All distances count elements.
struct RecordLayout {
  struct Place {
    unsigned segment = 0;  ///< the distance between lanes of different segments is unknown
    int64_t offset = 0;
    bool operator==(const Place&) const = default;
    auto operator<=>(const Place&) const = default;
  };
  llvm::SmallVector<Place, 16> lanes;
  llvm::SmallVector<unsigned, 16> fields;  ///< the elements of a record that are wanted, rising from 0
  llvm::Type* element = nullptr;
  llvm::Align alignment;
};

class RecordWindows {
 public:
  using SegmentStart = llvm::function_ref<llvm::Value*(unsigned segment)>;

  RecordWindows(RecordLayout layout, const VectorMachine& machine, bool writes);

  /// How many contiguous accesses it takes.
  [[nodiscard]] unsigned size() const { return windows_.size(); }
  /// How many different elements are wanted.
  [[nodiscard]] unsigned elementCount() const { return elementCount_; }

  /// One vector for each field. `mask` is null if all lanes are active; lanes that overlap must agree in it.
  Vectors load(llvm::IRBuilder<>& builder, SegmentStart start, llvm::Value* mask) const;
  void store(llvm::IRBuilder<>& builder, SegmentStart start, const Vectors& fields, llvm::Value* mask) const;

 private:
  struct Window {
    RecordLayout::Place start;
    unsigned length = 0;
    /// For each element, its field's position in `fields` times the number of lanes, plus its lane; -1 in a hole.
    llvm::SmallVector<int, 16> owners;
  };

  llvm::Value* address(llvm::IRBuilder<>& builder, SegmentStart start, const Window& window) const;
  llvm::Value* maskOf(llvm::IRBuilder<>& builder, const Window& window, llvm::Value* mask) const;
  [[nodiscard]] unsigned regularRecordWidth() const;

  RecordLayout layout_;
  llvm::SmallVector<Window, 4> windows_;
  /// Where each field of each lane is, with the windows laid end to end.
  llvm::SmallVector<llvm::SmallVector<int, 16>, 4> positions_;
  unsigned windowWidth_ = 1;
  unsigned elementCount_ = 0;
};

}  // namespace lockstep
