// What inlining would hide from the shadow memory: barriers with their flags, asynchronous copies, copied structures.
#pragma once

#include <llvm/ADT/StringRef.h>

namespace llvm {
class Instruction;
class Module;
}  // namespace llvm

namespace lockstep {

// Calls to these stand around the built-ins that synchronize, at their lines. The first and last take the FenceBits.
inline constexpr llvm::StringLiteral kArriveMark = "__ls_mark_arrive";
inline constexpr llvm::StringLiteral kResumeMark = "__ls_mark_resume";
inline constexpr llvm::StringLiteral kSubGroupMark = "__ls_mark_sub_group";

/// Needs:  the built-ins linked, and not yet inlined.
/// Leaves: the marks, which only ShadowHooks removes.
void markGroupOperations(llvm::Module& module);

bool isInAsyncCopy(const llvm::Instruction& access);
/// Whether the access is a copy of a structure or an array, or a piece that SROA has cut from one.
bool copiesAggregate(const llvm::Instruction& access);

}  // namespace lockstep
