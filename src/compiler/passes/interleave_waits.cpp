#include "compiler/passes/interleave_waits.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

#include "compiler/analysis/item_function.hpp"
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

/// The first instruction of each loop that waits without letting the others run.
SmallVector<Instruction*> findWaits(Function& kernel, LlvmPasses& passes) {
  SmallVector<Instruction*> waits;
  for (const Loop* loop : passes.freshAnalyses().getResult<LoopAnalysis>(kernel).getLoopsInPreorder()) {
    if (spinsOnAtomic(*loop) && !hasBarrier(*loop)) waits.push_back(&*loop->getHeader()->getFirstNonPHIIt());
  }
  return waits;
}

/// The first pause is the kernel's start. Splitting in order leaves the blocks of earlier pauses whole.
SmallVector<Pause> splitAtPauses(Function& kernel, ArrayRef<Instruction*> waits) {
  SmallVector<Pause> pauses;
  Instruction* start = &*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca();
  SmallVector<Instruction*> instructionsInOrder(make_pointer_range(instructions(kernel)));
  for (Instruction* instruction : instructionsInOrder) {
    if (instruction == start || is_contained(waits, instruction))
      pauses.push_back(pauseBefore(*instruction, kYielding));
    const auto isCalled = [&](StringRef name) { return isCallTo(*instruction, name); };
    if (isCalled(kShufflePrimitive) || isCalled(kBallotPrimitive) || isCalled(kSubGroupBarrierPrimitive)) {
      pauses.push_back(pauseBefore(*instruction, kAtSubGroupCall));
    } else if (isCalled(kBarrierPrimitive)) {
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

Value* mayGoOn(IRBuilder<>& builder, Value* reason, Value* lowest) {
  const FunctionCallee ballot = builder.GetInsertBlock()->getModule()->getOrInsertFunction(
      kBallotPrimitive, builder.getInt32Ty(), builder.getInt1Ty());
  CallInst* yielding = builder.CreateCall(ballot, builder.CreateICmpEQ(reason, builder.getInt32(kYielding)));
  yielding->setConvergent();
  Value* gathered = builder.CreateICmpEQ(reason, builder.getInt32(kAtSubGroupCall));
  gathered = builder.CreateAnd(gathered, builder.CreateIsNull(yielding));
  return builder.CreateOr(gathered, builder.CreateICmpEQ(reason, lowest));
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
  Value* next = builder.CreateSelect(mayGoOn(builder, reason, lowest), state, builder.getInt32(kFinished));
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
  const SmallVector<Pause> pauses = splitAtPauses(kernel, waits);
  // In memory, values need no dominance, so control flow can be redirected freely.
  passes.run(kernel, "reg2mem");
  takeTurns(kernel, pauses);
  passes.run(kernel, "mem2reg");
}

}  // namespace lockstep
