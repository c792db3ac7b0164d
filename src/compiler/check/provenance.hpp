#pragma once

#include <array>
#include <optional>

#include "compiler/passes/make_item_function.hpp"

namespace lockstep {

/// A place in an object, as values of the item function. All are i64.
struct Whereabouts {
  enum Field : uint8_t {
    Start,   ///< the offset of the pointer that the kernel was given; apart, so that LLVM sees the rest's alignment
    Offset,  ///< from there
    Readable,
    Writable,
    Object,
    FieldCount,
  };
  std::array<llvm::Value*, FieldCount> fields{};
  /// If the object had to be looked up. Alignment otherwise counts from an object's beginning, since the application's
  /// own memory may be less aligned than a device's.
  llvm::Value* address = nullptr;

  llvm::Value* operator[](Field field) const { return fields[field]; }
};

/// Finds the objects that an item function's pointers belong to. A pointer's object goes with it through arithmetic,
/// casts, phis and selects, so it may leave the object and come back. One that comes out of memory or an integer is
/// looked up by the address that is accessed.
class Provenance {
 public:
  /// Adds the variables that it meets to `traits`. `context` is what the hooks get.
  Provenance(const ItemFunction& item, const KernelInfo& kernel, llvm::Value* context, CheckTraits& traits);

  /// May split the block in front of `user`. Nothing for memory that only the built-in functions know of.
  std::optional<Whereabouts> find(llvm::Value* pointer, llvm::Instruction& user);
  /// Notes in the traits that the kernel may write through the pointer.
  void noteWrite(llvm::Value* pointer);

 private:
  [[nodiscard]] bool isInternal(const llvm::Value& root) const;
  Whereabouts follow(llvm::Value* pointer);
  Whereabouts followPhi(llvm::PHINode& phi);
  Whereabouts ofRoot(llvm::Value& root);
  Whereabouts ofArgument(const PointerSource& source);
  Whereabouts ofVariable(CheckVariable variable, uint64_t offset = 0);
  Whereabouts inObject(uint64_t id, uint64_t readable, uint64_t writable, uint64_t offset);
  Whereabouts lookUp(llvm::Value* pointer, llvm::Instruction& user);
  void askHost(Whereabouts& found, llvm::Value* probe, llvm::Instruction& user);

  const ItemFunction& item_;
  const KernelInfo& kernel_;
  llvm::Value* context_;
  CheckTraits& traits_;
  llvm::DenseMap<const llvm::Value*, Whereabouts> known_;
  /// The kernel's own objects whose addresses get into memory or integers. The host knows nothing of them.
  llvm::SmallVector<llvm::Value*> escaped_;
};

}  // namespace lockstep
