// A lane call stands for a call of a host import that serves all lanes of a vector at once. See LaneRow.
#pragma once

#include <llvm/IR/IRBuilder.h>

namespace lockstep {

class GangValues;
struct Mask;

/// The import gets the `shared` arguments, which must be the same for a whole work-group, and a row for each of `rows`,
/// which are i64. It must touch no memory that the kernel can reach. It is called only if `condition` holds, which is
/// shared as well; a branch would cost the item function its simple loops.
llvm::CallInst* createLaneCall(llvm::IRBuilder<>& builder, llvm::StringRef import, llvm::ArrayRef<llvm::Value*> shared,
                               llvm::ArrayRef<llvm::Value*> rows, llvm::Value* condition = nullptr);

bool hasLaneCalls(const llvm::Function& function);
bool isLaneCall(const llvm::Instruction& instruction);

void widenLaneCall(const llvm::CallInst& call, const Mask& mask, GangValues& values);

/// Turns the lane calls that were not widened into calls for one lane.
void lowerLaneCalls(llvm::Module& module);

}  // namespace lockstep
