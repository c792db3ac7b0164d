#pragma once

#include "compiler/passes/widen/gang_values.hpp"

namespace lockstep {

/// The addresses of one vector's lanes: `indices[n] * scale` bytes from `base`.
struct LaneAddresses {
  llvm::Value* base = nullptr;  ///< null if the indices are the addresses themselves
  llvm::Value* indices = nullptr;
  int64_t scale = 1;
  llvm::Type* pointerType = nullptr;
  bool offsetsFitWords = false;  ///< whether each `indices[n] * scale` fits in 32 bits

  /// The pointer for one index, or the pointers for a vector of them.
  llvm::Value* at(llvm::IRBuilder<>& builder, llvm::Value* index) const;
  llvm::Value* all(llvm::IRBuilder<>& builder) const { return at(builder, indices); }
  llvm::Value* lane(llvm::IRBuilder<>& builder, unsigned lane) const {
    return at(builder, builder.CreateExtractElement(indices, lane));
  }
};

/// A pointer taken apart into what its lanes share and what they do not.
class SplitPointer {
 public:
  SplitPointer(GangValues& values, llvm::Value* pointer, int64_t offset);

  [[nodiscard]] LaneAddresses addresses(unsigned part) const;
  [[nodiscard]] llvm::Value* root() const { return root_; }
  /// The one index that differs between lanes, without its extension, if there is just one and it has this scale.
  [[nodiscard]] const llvm::Value* onlyIndex(int64_t scale) const;

 private:
  struct Term {
    llvm::Value* index = nullptr;
    int64_t scale = 1;
  };

  /// The root, or a pointer that it comes from, that lies in the object which is accessed. Null if none is known.
  [[nodiscard]] llvm::Value* pointInObject() const;

  GangValues& values_;
  llvm::Value* pointer_;
  int64_t pointerOffset_;
  llvm::Value* root_;
  int64_t rootOffset_ = 0;
  llvm::SmallVector<Term, 2> sharedTerms_;
  llvm::SmallVector<Term, 2> laneTerms_;
};

}  // namespace lockstep
