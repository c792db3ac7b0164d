// An item function is a kernel, or one of its regions, as the code of one work-item with all calls inlined.
// Whatever tells one work-item or launch from another is a parameter, so that LLVM's scalar passes reason about it.
#pragma once

#include <llvm/IR/Function.h>

#include "compiler/address_spaces.hpp"

namespace llvm {
class CallInst;
}

namespace lockstep {

/// The leading parameters. One pointer follows for each buffer and each piece of local memory.
enum class Param : unsigned {
  X,  ///< i32: the position in the work-group, or in the whole range if the kernel is tiled freely
  Y,
  Z,
  Slot,       ///< i32: tells apart the work-items whose private memory is in use at one time
  SlotCount,  ///< i32
  GroupX,     ///< i64: the work-group's id
  GroupY,
  GroupZ,
  LaunchBlock,
  Arena,       ///< where local memory starts
  ItemMemory,  ///< where local memory ends and private memory starts
  SavedIn,     ///< the uniform values that the previous region left
  SavedOut,    ///< those that this region leaves
  FirstPointer,
};

inline llvm::Argument* param(const llvm::Function& item, Param which, unsigned dim = 0) {
  return item.getArg(static_cast<unsigned>(which) + dim);
}

inline constexpr llvm::StringLiteral kBarrierPrimitive = "__ls_barrier";
inline constexpr llvm::StringLiteral kBallotPrimitive = "__ls_sub_group_ballot";
inline constexpr llvm::StringLiteral kSubGroupBarrierPrimitive = "__ls_sub_group_barrier";
/// See check/guards.hpp. Its result is zero.
inline constexpr llvm::StringLiteral kGuardPrimitive = "__ls_guard";

// The target supplies these at every vector width, under the same name plus a dot and the width.
inline constexpr llvm::StringLiteral kReciprocalPrimitive = "__ls_reciprocal_estimate";
inline constexpr llvm::StringLiteral kRsqrtPrimitive = "__ls_rsqrt_estimate";
inline constexpr llvm::StringLiteral kScaleFloatPrimitive = "__ls_scale_float";
inline constexpr llvm::StringLiteral kScaleDoublePrimitive = "__ls_scale_double";
inline constexpr llvm::StringLiteral kPermutePrimitive = "__ls_permute";
inline constexpr llvm::StringLiteral kUnsignedDotPrimitive = "__ls_dot_unsigned";
inline constexpr llvm::StringLiteral kSignedDotPrimitive = "__ls_dot_signed";
inline constexpr llvm::StringLiteral kMixedDotPrimitive = "__ls_dot_mixed";

inline bool isDotPrimitive(llvm::StringRef name) {
  return llvm::is_contained({kUnsignedDotPrimitive, kSignedDotPrimitive, kMixedDotPrimitive}, name);
}

inline bool isVectorPrimitive(llvm::StringRef name) {
  return isDotPrimitive(name) || llvm::is_contained({kReciprocalPrimitive, kRsqrtPrimitive, kScaleFloatPrimitive,
                                                     kScaleDoublePrimitive, kPermutePrimitive},
                                                    name);
}

/// Metadata on a sign extension that only addresses use. Two active items that wrapped differently would be 4 GiB
/// apart, so it keeps its operand's strides: always if the node has an operand, otherwise unless the operand may wrap
/// legally.
inline constexpr llvm::StringLiteral kIndexMetadata = "lockstep.index";

/// An attribute of an item function that reaches only global memory objects of at most 1 GiB.
inline constexpr llvm::StringLiteral kSmallBuffersAttribute = "lockstep-small-buffers";

/// Whether any offset within an object in this address space fits in 31 bits.
inline bool hasSmallObjects(const llvm::Function& item, unsigned space) {
  return space == kLocalSpace || item.hasFnAttribute(kSmallBuffersAttribute);
}

bool isCallTo(const llvm::Value& value, llvm::StringRef name);

/// The calls to `name` in `function`, in a list that survives their removal.
llvm::SmallVector<llvm::CallInst*> callsTo(llvm::Function& function, llvm::StringRef name);

/// Replaces each call to `name` with what `make` builds in front of it.
void replaceCalls(llvm::Function& function, llvm::StringRef name,
                  llvm::function_ref<llvm::Value*(llvm::CallInst&)> make);

/// Whether the instruction only computes: it reads nothing that changes, and depends on no other work-item.
bool isPure(const llvm::Instruction& instruction);

}  // namespace lockstep
