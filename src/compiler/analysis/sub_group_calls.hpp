// The primitives through which the work-items of a sub-group meet. builtins/primitives.h describes them.
#pragma once

#include <cstdint>

#include <llvm/ADT/StringRef.h>

namespace llvm {
class CallInst;
class IRBuilderBase;
class Value;
}  // namespace llvm

namespace lockstep {

enum class SubGroupCall : uint8_t { None, Gather, Barrier, Ballot, Shuffle, Reduce, Scan };

/// The operands of a reduction or a scan.
enum LaneOperand : uint8_t { kLaneValue, kLaneOperation, kLaneIdentity, kClusterSize, kIsExclusive = kClusterSize };

inline constexpr llvm::StringLiteral kGatherPrimitive = "__ls_sub_group_gather";

SubGroupCall subGroupCallOf(const llvm::Value& value);

inline bool isSubGroupCall(const llvm::Value& value) {
  return subGroupCallOf(value) != SubGroupCall::None;
}

/// An operand that the built-in library gives as a literal.
unsigned literalOperand(const llvm::CallInst& call, LaneOperand operand);

llvm::Value* createGather(llvm::IRBuilderBase& builder);
llvm::Value* createBallot(llvm::IRBuilderBase& builder, llvm::Value* predicate);
/// The least of an unsigned 32-bit `value` among the active work-items.
llvm::Value* createLeastInSubGroup(llvm::IRBuilderBase& builder, llvm::Value* value);

}  // namespace lockstep
