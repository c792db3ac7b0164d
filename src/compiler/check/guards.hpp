// A guard is a call that stands for the test of one access while the item function is optimized. It returns zero, which
// LLVM does not know, and the access adds that to its address. So the access stays a plain one that every analysis can
// read, and loops keep their single blocks, but it cannot move above its guard or merge with another.
#pragma once

#include <array>

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

/// A guard passes if `offset` is below `limit`, unsigned, and `misalignment` is zero.
struct Guard {
  llvm::Value* offset = nullptr;
  llvm::Value* limit = nullptr;
  llvm::Value* misalignment = nullptr;
  // The arguments of CheckFaultHook.
  llvm::Value* context = nullptr;
  llvm::Value* site = nullptr;  ///< kSilentSite to suppress without a report
  llvm::Value* object = nullptr;
  llvm::Value* size = nullptr;
  std::array<llvm::Value*, 3> item{};

  static Guard of(const llvm::CallInst& call);
  llvm::CallInst* create(llvm::IRBuilder<>& builder) const;
};

inline constexpr uint32_t kSilentSite = UINT32_MAX;

/// Calls a hook of protocol/check.hpp.
llvm::CallInst* callHook(llvm::IRBuilder<>& builder, llvm::StringRef name, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> arguments);

/// For a guard that is known to pass.
void removeGuard(llvm::CallInst& guard);

/// Removes the guards that pass in every launch, which frees private arrays for SROA. Returns whether there were any.
bool removePassingGuards(llvm::Function& item);

/// Turns each guard into a test and a report. Whatever touches memory and depends on a guard's result then runs only
/// if that guard has passed, and gives zero otherwise.
void lowerGuards(llvm::Function& item);

}  // namespace lockstep
