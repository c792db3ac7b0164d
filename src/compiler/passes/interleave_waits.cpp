#include "compiler/passes/interleave_waits.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/gang_flow.hpp"
#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/sub_group_calls.hpp"
#include "compiler/analysis/waiting_loops.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Whom a paused work-item waits for: those of its sub-group, or of its work-group, that have a lower reason.
enum Reason : unsigned { kYielding, kAtSubGroupCall, kAtBarrier, kFinished, kReasonCount };

/// `from` ends in a jump to `to`, or in the kernel's return.
struct Pause {
  Reason reason;
  BasicBlock* from;
  BasicBlock* to;
};

Pause pauseBefore(Instruction& instruction, Reason reason) {
  BasicBlock* from = instruction.getParent();
  return {reason, from, from->splitBasicBlock(&instruction)};
}

bool hasBarrier(const Loop& loop) {
  return any_of(loop.blocks(), [](const BasicBlock* block) {
    return any_of(*block, [](const Instruction& instruction) { return isCallTo(instruction, kBarrierPrimitive); });
  });
}

/// The atomic reads of the loops that wait without letting the others run.
SmallVector<Instruction*> findWaits(Function& kernel, LlvmPasses& passes) {
  SmallVector<Instruction*> waits;
  for (const Loop* loop : passes.freshAnalyses().getResult<LoopAnalysis>(kernel).getLoopsInPreorder()) {
    if (!hasBarrier(*loop)) append_range(waits, atomicPolls(*loop));
  }
  return waits;
}

/// The pauses are in the order in which a gang would pass them, from the kernel's start. Splitting in order leaves the
/// blocks of earlier ones whole.
SmallVector<Pause> splitAtPauses(Function& kernel, ArrayRef<Instruction*> waits, LlvmPasses& passes) {
  SmallVector<Pause> pauses;
  Instruction* start = &*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  SmallVector<Instruction*> instructionsInOrder;
  const GangFlow flow(kernel, passes.freshAnalyses().getResult<LoopAnalysis>(kernel));
  for (BasicBlock* block : flow.blocks()) append_range(instructionsInOrder, make_pointer_range(*block));
  for (Instruction* instruction : instructionsInOrder) {
    if (instruction == start || is_contained(waits, instruction))
      pauses.push_back(pauseBefore(*instruction, kYielding));
    if (isSubGroupCall(*instruction)) {
      pauses.push_back(pauseBefore(*instruction, kAtSubGroupCall));
    } else if (isCallTo(*instruction, kBarrierPrimitive)) {
      pauses.push_back(pauseBefore(*instruction, kAtBarrier));
      instruction->eraseFromParent();
    } else if (isa<ReturnInst>(instruction)) {
      pauses.push_back({kFinished, instruction->getParent(), nullptr});
    }
  }
  return pauses;
}

/// The lowest `reason` of the work-group.
Value* lowestInGroup(IRBuilder<>& builder, Value* reason) {
  Module& module = *builder.GetInsertBlock()->getModule();
  Type* type = reason->getType();
  auto* lowest = cast<GlobalVariable>(module.getOrInsertGlobal("lowest.reason", type, [&] {
    return new GlobalVariable(module, type, false, GlobalValue::InternalLinkage, PoisonValue::get(type),
                              "lowest.reason", nullptr, GlobalValue::NotThreadLocal, kLocalSpace);
  }));
  const FunctionCallee barrier = module.getOrInsertFunction(kBarrierPrimitive, builder.getVoidTy());
  builder.CreateCall(barrier)->setConvergent();
  builder.CreateStore(builder.getInt32(kFinished), lowest);
  builder.CreateCall(barrier)->setConvergent();
  builder.CreateAtomicRMW(AtomicRMWInst::UMin, lowest, reason, MaybeAlign(), AtomicOrdering::Monotonic);
  builder.CreateCall(barrier)->setConvergent();
  return builder.CreateLoad(type, lowest);
}

/// Of a sub-group's calls the earliest goes first, since its work-items may yet join those at a later one.
Value* mayGoOn(IRBuilder<>& builder, Value* state, Value* reason, Value* lowest) {
  Value* isAtCall = builder.CreateICmpEQ(reason, builder.getInt32(kAtSubGroupCall));
  Value* isYielding = builder.CreateICmpEQ(reason, builder.getInt32(kYielding));
  Value* rank = builder.CreateSelect(isAtCall, state, builder.getInt32(UINT32_MAX));
  Value* first = createLeastInSubGroup(builder, builder.CreateSelect(isYielding, builder.getInt32(0), rank));
  return builder.CreateSelect(isAtCall, builder.CreateICmpEQ(state, first), builder.CreateICmpEQ(reason, lowest));
}

/// A work-item's state is the number of its pause, and the reason in the low digit.
void takeTurns(Function& kernel, ArrayRef<Pause> pauses) {
  const auto addBlock = [&] { return BasicBlock::Create(kernel.getContext(), "", &kernel); };
  BasicBlock* between = addBlock();
  BasicBlock* resume = addBlock();
  BasicBlock* paused = addBlock();
  BasicBlock* exit = addBlock();

  IRBuilder<> builder(&kernel.getEntryBlock().front());
  Value* stateVariable = builder.CreateAlloca(builder.getInt32Ty());
  builder.SetInsertPoint(between);
  Value* state = builder.CreateLoad(builder.getInt32Ty(), stateVariable);
  Value* reason = builder.CreateURem(state, builder.getInt32(kReasonCount));
  Value* lowest = lowestInGroup(builder, reason);
  Value* next = builder.CreateSelect(mayGoOn(builder, state, reason, lowest), state, builder.getInt32(kFinished));
  builder.CreateCondBr(builder.CreateICmpEQ(lowest, builder.getInt32(kFinished)), exit, resume);
  SwitchInst* dispatch = IRBuilder<>(resume).CreateSwitch(next, paused);
  IRBuilder<>(paused).CreateBr(between);
  IRBuilder<>(exit).CreateRetVoid();

  for (const auto [number, pause] : enumerate(pauses)) {
    ConstantInt* code = builder.getInt32((number * kReasonCount) + pause.reason);
    if (pause.to != nullptr) dispatch->addCase(code, pause.to);
    pause.from->getTerminator()->eraseFromParent();
    builder.SetInsertPoint(pause.from);
    builder.CreateStore(code, stateVariable);
    builder.CreateBr(number == 0 ? between : paused);
  }
}

}  // namespace

void interleaveWaits(Function& kernel, LlvmPasses& passes) {
  const SmallVector<Instruction*> waits = findWaits(kernel, passes);
  if (waits.empty()) return;
  normalizeControlFlow(kernel, passes);
  const SmallVector<Pause> pauses = splitAtPauses(kernel, waits, passes);
  // In memory, values need no dominance, so control flow can be redirected freely.
  passes.run(kernel, "reg2mem");
  takeTurns(kernel, pauses);
  passes.run(kernel, "mem2reg");
}

}  // namespace lockstep
