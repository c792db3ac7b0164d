#pragma once

#include <optional>

#include <llvm/IR/IRBuilder.h>

#include "protocol/kernel_info.hpp"
#include "protocol/variant.hpp"

namespace lockstep {

/// What is known about a variant's launches while it is compiled.
class KnownLaunch {
 public:
  KnownLaunch(const std::vector<KnownWord>& words, uint32_t facts, uint32_t maxGroupSize = kMaxGroupSize);

  [[nodiscard]] uint32_t maxGroupSize() const { return maxGroupSize_; }
  [[nodiscard]] bool has(LaunchFact fact) const { return (facts_ & fact) != 0; }
  [[nodiscard]] std::optional<uint32_t> word(uint64_t offset) const;
  /// Zero where the size is not known.
  [[nodiscard]] Extent globalSize() const { return extentAt(offsetof(LaunchHeader, globalSize)); }
  [[nodiscard]] Extent localSize() const { return extentAt(offsetof(LaunchHeader, localSize)); }
  /// Whether the 64-bit field of the header at `offset` is below 2^31.
  [[nodiscard]] bool isNarrow(uint64_t offset) const;

 private:
  [[nodiscard]] Extent extentAt(size_t offset) const;

  llvm::DenseMap<uint64_t, uint32_t> words_;
  uint32_t facts_;
  uint32_t maxGroupSize_;
};

/// Emits reads of a launch block.
struct LaunchReader {
  llvm::IRBuilder<>& builder;
  llvm::Value* block;

  [[nodiscard]] llvm::Value* address(uint64_t offset) const;
  [[nodiscard]] llvm::Value* read(llvm::Type* type, uint64_t offset) const;

  [[nodiscard]] llvm::Value* globalSize(unsigned dim) const { return field(offsetof(LaunchHeader, globalSize), dim); }
  [[nodiscard]] llvm::Value* globalOffset(unsigned dim) const {
    return field(offsetof(LaunchHeader, globalOffset), dim);
  }
  [[nodiscard]] llvm::Value* localSize(unsigned dim) const { return field(offsetof(LaunchHeader, localSize), dim); }
  /// The size of the group with this id, which may be a smaller last one.
  [[nodiscard]] llvm::Value* sizeOfGroup(unsigned dim, llvm::Value* group, const KnownLaunch& known) const;
  /// The number of items in a group, rounded up as arenaBytes does it.
  [[nodiscard]] llvm::Value* paddedGroupSize() const;

 private:
  [[nodiscard]] llvm::Value* field(uint64_t offset, unsigned dim) const {
    return read(builder.getInt64Ty(), offset + (dim * sizeof(uint64_t)));
  }
};

/// Tells LLVM that the parameter's memory does not change, and can be read ahead of need.
void markLaunchBlock(llvm::Argument& block, const KernelInfo& kernel);

/// Replaces reads of the launch block's known words with their values, and reads sizes and offsets in 32 bits where
/// they fit, so that index arithmetic stays narrow.
void foldKnownWords(llvm::Function& function, const llvm::Value* block, const KnownLaunch& known);

enum class Floats : bool { Ignored, Wanted };

/// Adds the offsets of the words that `function` reads as numbers, except those that hold addresses.
void collectNumberWords(llvm::Function& function, const llvm::Value* block, const KernelInfo& kernel, Floats floats,
                        std::vector<uint32_t>& offsets);

}  // namespace lockstep
