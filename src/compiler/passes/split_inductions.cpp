#include "compiler/passes/split_inductions.hpp"

#include <llvm/Analysis/Utils/Local.h>
#include <llvm/IR/IRBuilder.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/shape_analysis.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// The instruction that takes the phi one uniform step further.
Instruction* uniformStepOf(PHINode& phi, const Loop& loop, const ShapeAnalysis& shapes) {
  auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop.getLoopLatch()));
  if (next == nullptr || shapes.dependence(&phi) == 0 || count(next->operand_values(), &phi) != 1) return nullptr;
  const auto isUniformOrPhi = [&](const Value* operand) { return operand == &phi || shapes.dependence(operand) == 0; };
  const bool adds = next->getOpcode() == Instruction::Add || isa<GetElementPtrInst>(next);
  return adds && phi.getType()->isIntOrPtrTy() && all_of(next->operand_values(), isUniformOrPhi) ? next : nullptr;
}

void split(PHINode& phi, Instruction& next, const Loop& loop) {
  Value* start = phi.getIncomingValueForBlock(loop.getLoopPreheader());
  IRBuilder<> builder(&next);
  const bool isPointer = phi.getType()->isPointerTy();
  const auto fromStart = [&](Value* distance) {
    return isPointer ? builder.CreatePtrAdd(start, distance) : builder.CreateAdd(start, distance);
  };
  Value* step = isPointer ? emitGEPOffset(&builder, next.getDataLayout(), &next, true)
                          : next.getOperand(next.getOperand(0) == &phi ? 1 : 0);
  PHINode* distance = PHINode::Create(step->getType(), 2, "", phi.getIterator());
  Value* nextDistance = builder.CreateAdd(distance, step);
  distance->addIncoming(Constant::getNullValue(step->getType()), loop.getLoopPreheader());
  distance->addIncoming(nextDistance, loop.getLoopLatch());
  next.replaceAllUsesWith(fromStart(nextDistance));
  next.eraseFromParent();
  builder.SetInsertPoint(phi.getParent()->getFirstInsertionPt());
  phi.replaceAllUsesWith(fromStart(distance));
  phi.eraseFromParent();
}

}  // namespace

void splitInductions(Function& item) {
  const SmallVector<CallInst*> barriers = callsTo(item, kBarrierPrimitive);
  if (barriers.empty()) return;
  const ShapeAnalysis shapes(item);
  SmallVector<std::tuple<PHINode*, Instruction*, const Loop*>> found;
  for (const Loop* loop : shapes.loops().getLoopsInPreorder()) {
    if (none_of(barriers, [&](const CallInst* barrier) { return loop->contains(barrier); })) continue;
    for (PHINode& phi : loop->getHeader()->phis()) {
      if (Instruction* next = uniformStepOf(phi, *loop, shapes)) found.emplace_back(&phi, next, loop);
    }
  }
  for (const auto& [phi, next, loop] : found) split(*phi, *next, *loop);
}

}  // namespace lockstep
