#pragma once

#include "compiler/passes/widen/lane_addresses.hpp"
#include "compiler/passes/widen/record_windows.hpp"

namespace lockstep {

/// A load or store of one record for each lane. The forms, cheapest first: contiguous windows, where the strides are
/// known; a permutation of one vector; windows behind a test, where the strides are likely; a gather or scatter; an
/// access for each lane.
class VectorAccess {
 public:
  struct Description {
    llvm::Value* pointer = nullptr;
    int64_t startOffset = 0;  ///< bytes from `pointer` to the record
    Shape likelyShape;
    llvm::Type* fieldType = nullptr;
    llvm::SmallVector<unsigned, 16> fields;
    llvm::Align alignment;
    GangBits bits = 0;  ///< the mask is the same along all others
  };

  VectorAccess(GangValues& values, const VectorMachine& machine, Description description);

  /// Stores `stored`, or loads if that is empty. `mask` is null if all lanes are active.
  Vectors emit(unsigned part, llvm::Value* mask, const Vectors& stored);

  /// Why the likely path of what has been emitted is slow, if it is.
  [[nodiscard]] std::optional<Slowdown> slowdown() const { return slowdown_; }

 private:
  struct Request {
    LaneAddresses addresses;
    llvm::Value* mask = nullptr;
    llvm::ArrayRef<llvm::Value*> stored;
  };
  using Form = llvm::function_ref<Vectors()>;

  [[nodiscard]] int64_t fieldBytes() const { return access_.fieldType->getPrimitiveSizeInBits() / 8; }
  [[nodiscard]] RecordWindows windowsFor(const Shape& shape, bool writes) const;
  [[nodiscard]] std::optional<RecordWindows> cheapWindows(const Shape& shape, bool masked, bool writes) const;
  [[nodiscard]] bool swapsLanes() const;
  [[nodiscard]] unsigned smallTableLength() const;

  Vectors either(llvm::Value* condition, Form likely, Form unlikely);
  Vectors transfer(const RecordWindows& windows, RecordWindows::SegmentStart start, const Request& request);
  Vectors ifLikelyShapeHolds(const RecordWindows& windows, const Request& request);
  Vectors withLanesSwapped(const Request& request);
  Vectors fromSmallTable(const Request& request);
  Vectors anywhere(const Request& request);
  Vectors laneByLane(const Request& request);
  llvm::Value* gatherWithinWords(const Request& request);

  GangValues& values_;
  llvm::IRBuilder<>& builder_;
  const VectorMachine& machine_;
  Description access_;
  SplitPointer split_;
  std::optional<Slowdown> slowdown_;
};

}  // namespace lockstep
