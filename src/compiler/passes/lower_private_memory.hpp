#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

/// Lays out the memory that each work-item has to itself. An object has one copy for each slot.
class ItemMemory {
 public:
  /// Returns the object's place.
  uint64_t allocate(uint64_t bytes, llvm::Align alignment);
  [[nodiscard]] uint64_t bytesPerItem() const { return used_; }

  /// This item's first `stride` bytes of the object at `place`, when the slots lie `stride` bytes apart.
  static llvm::Value* address(llvm::IRBuilder<>& builder, uint64_t place, uint64_t stride);

 private:
  uint64_t used_ = 0;
};

/// On a variable that dropPrivateVolatility leaves alone.
inline constexpr llvm::StringLiteral kStaysVolatileMetadata = "lockstep.volatile";

/// Nothing else can see private memory, so `volatile` there only keeps values out of registers. Kernels use it to steer
/// GPU compilers.
void dropPrivateVolatility(llvm::Function& function);

/// Moves the item function's allocas to its item memory. An object that is only loaded from and stored to is
/// interleaved by slot, so that `array[i]` is contiguous across a gang that agrees on `i`.
/// Also lowers the primitives that tell which memory a pointer is in.
void lowerPrivateMemory(llvm::Function& item, ItemMemory& memory);

}  // namespace lockstep
