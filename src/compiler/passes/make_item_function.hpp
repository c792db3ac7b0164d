#pragma once

#include "compiler/passes/launch_view.hpp"

namespace lockstep {

/// Where the entry point finds one of the item function's trailing pointers.
struct PointerSource {
  enum class Kind : uint8_t { Buffer, LocalArgument, LocalVariable, GroupScratch };
  Kind kind = Kind::Buffer;
  uint64_t offset = 0;  ///< of the argument in the launch block, or of the variable in the arena
  const llvm::GlobalVariable* variable = nullptr;
};

struct ItemFunction {
  llvm::Function* function = nullptr;
  std::vector<PointerSource> pointers;
  uint64_t staticLocalBytes = 0;  ///< a multiple of kMaxTypeAlignment
  bool runsInOrder = false;       ///< see kInOrderAttribute
};

/// Makes the item function of a kernel whose calls are all inlined. Arguments are read from the launch block, and each
/// piece of local memory becomes a parameter that aliases nothing. The id primitives are left as calls.
ItemFunction makeItemFunction(llvm::Function& kernel, const KernelInfo& info);

/// Removes the fences that makeItemFunction puts around barriers to hold LLVM's scalar passes back.
void removeCompilerFences(llvm::Function& item);

/// What the work-group functions' scratch memory takes, for each item.
inline constexpr uint64_t kScratchBytesPerItem = 9;

/// Appends the item function's trailing pointers to `arguments`, and returns where local memory ends. That memory
/// starts at `arena`: the static, the dynamic, and the scratch memory if any.
llvm::Value* bindPointers(const ItemFunction& item, const LaunchReader& launch, llvm::Value* arena,
                          llvm::SmallVectorImpl<llvm::Value*>& arguments);

/// Marks the item function with what the launch's facts say about its buffers. They say nothing about a pointer that
/// comes out of memory, so a kernel that loads one gets only their alignment.
void applyBufferFacts(const ItemFunction& item, const KernelInfo& info, const KnownLaunch& known);

}  // namespace lockstep
