#include "compiler/passes/split_at_barriers.hpp"

#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include "compiler/analysis/barrier_liveness.hpp"
#include "compiler/analysis/item_function.hpp"
#include "compiler/passes/make_item_function.hpp"
#include "compiler/passes/recomputer.hpp"

namespace lockstep {

using namespace llvm;

namespace {

/// Replaces each barrier with an edge to a new block, and returns those blocks.
SmallPtrSet<BasicBlock*, 8> cutAtBarriers(Function& item) {
  SmallPtrSet<BasicBlock*, 8> resumes;
  const SmallVector<CallInst*> barriers = callsTo(item, kBarrierPrimitive);
  for (CallInst* barrier : reverse(barriers)) {
    resumes.insert(barrier->getParent()->splitBasicBlock(barrier));
    barrier->eraseFromParent();
  }
  return resumes;
}

/// Moves a load from the entry block to just before its uses, but into no loop.
void sinkToUses(Instruction& load, const DominatorTree& dominators, const LoopInfo& loops) {
  Instruction* place = nullptr;
  for (const Use& use : load.uses()) {
    auto* user = cast<Instruction>(use.getUser());
    if (const auto* phi = dyn_cast<PHINode>(user)) user = phi->getIncomingBlock(use)->getTerminator();
    place = place == nullptr ? user : dominators.findNearestCommonDominator(place, user);
  }
  if (place == nullptr) return;
  while (loops.getLoopFor(place->getParent()) != nullptr) {
    place = dominators.getNode(place->getParent())->getIDom()->getBlock()->getTerminator();
  }
  load.moveBefore(place->getIterator());
}

class Splitter {
 public:
  Splitter(Function& item, ItemMemory& memory) : item_(item), memory_(memory), builder_(item.getContext()) {}

  Regions run() {
    plan(cutAtBarriers(item_));
    // The values are recomputed from their definitions, and demotion would put loads in between.
    for (unsigned index = 0; index < starts_.size(); ++index) startRegion(index);
    // The variables stand in a block of their own, which no region copies.
    BasicBlock* declarations = BasicBlock::Create(item_.getContext(), "", &item_, starts_.front());
    const auto place = BranchInst::Create(starts_.front(), declarations)->getIterator();
    for (auto& [value, variable] : variables_) variable = DemoteRegToStack(*value, false, place);
    for (unsigned index = 0; index < starts_.size(); ++index) finishRegion(index);
    return std::move(regions_);
  }

 private:
  void plan(const SmallPtrSet<BasicBlock*, 8>& resumes) {
    const ShapeAnalysis shapes(item_);
    starts_ = {&item_.getEntryBlock()};
    for (BasicBlock* block : shapes.flow().blocks()) {
      if (!resumes.contains(block)) continue;
      regionOf_[block] = starts_.size();
      starts_.push_back(block);
      regions_.itemsMayPart |= shapes.flow().node(block).diverged;
    }
    live_ = findLiveValues(shapes, ArrayRef(starts_).drop_front());
    live_.emplace(live_.begin());
    regions_.list.resize(starts_.size());
    restored_.resize(starts_.size());
    regions_.savedBytes = starts_.size();
    if (regions_.itemsMayPart) waitingPlace_ = memory_.allocate(sizeof(uint32_t), Align(sizeof(uint32_t)));

    const DataLayout& layout = item_.getDataLayout();
    for (auto [region, live] : zip(regions_.list, live_)) {
      for (Instruction* value : live.recomputed) variables_[value] = nullptr;
      for (Instruction* value : live.saved) {
        variables_[value] = nullptr;
        Type* type = storedType(*value);
        if (shapes.dependence(value) == 0) {
          region.inputs.push_back({alignTo(regions_.savedBytes, layout.getABITypeAlign(type)), type});
          regions_.savedBytes = region.inputs.back().offset + layout.getTypeAllocSize(type);
        } else if (!places_.contains(value)) {
          places_[value] = memory_.allocate(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
        }
      }
    }
  }

  Type* storedType(const Value& value) {
    return value.getType()->isIntegerTy(1) ? builder_.getInt8Ty() : value.getType();
  }

  /// Calls `visit` with each value that is saved in front of a region, and its address.
  void forEachSaved(unsigned index, Param uniforms, function_ref<void(Instruction&, Value*)> visit) {
    const Function& function = *builder_.GetInsertBlock()->getParent();
    const Region::Input* input = regions_.list[index].inputs.begin();
    for (Instruction* value : live_[index].saved) {
      const uint64_t bytes = item_.getDataLayout().getTypeAllocSize(storedType(*value));
      visit(*value, places_.contains(value)
                        ? ItemMemory::address(builder_, places_[value], bytes)
                        : builder_.CreateInBoundsPtrAdd(param(function, uniforms), builder_.getInt64(input++->offset)));
    }
  }

  Value* waitingFor() { return ItemMemory::address(builder_, waitingPlace_, sizeof(uint32_t)); }

  void startRegion(unsigned index) {
    Function* function = Function::Create(item_.getFunctionType(), item_.getLinkage(), "region", item_.getParent());
    function->setAttributes(item_.getAttributes());
    regions_.list[index].function = function;
    builder_.SetInsertPoint(BasicBlock::Create(item_.getContext(), "", function));
    Recomputer recomputer(builder_, Recomputer::Repeated);
    for (auto [own, given] : zip(item_.args(), function->args())) recomputer.give(&own, &given);
    if (regions_.itemsMayPart && index != 0) {
      Value* isDue =
          builder_.CreateICmpEQ(builder_.CreateLoad(builder_.getInt32Ty(), waitingFor()), builder_.getInt32(index));
      BasicBlock* idle = BasicBlock::Create(item_.getContext(), "", function);
      IRBuilder<>(idle).CreateRetVoid();
      builder_.SetInsertPoint(
          builder_.CreateCondBr(isDue, BasicBlock::Create(item_.getContext(), "", function), idle)->getSuccessor(0));
    }
    forEachSaved(index, Param::SavedIn, [&](Instruction& value, Value* address) {
      Value* restored = builder_.CreateTrunc(builder_.CreateLoad(storedType(value), address), value.getType());
      recomputer.give(&value, restored_[index][&value] = restored);
    });
    for (Instruction* value : live_[index].recomputed) restored_[index][value] = recomputer.compute(value);
  }

  BasicBlock* exitTo(unsigned successor, Region& region, ValueToValueMapTy& copies) {
    region.successors.push_back(successor);
    BasicBlock* exit = BasicBlock::Create(item_.getContext(), "", region.function);
    builder_.SetInsertPoint(exit);
    forEachSaved(successor, Param::SavedOut, [&](Instruction& value, Value* address) {
      Value* current = builder_.CreateLoad(value.getType(), variableOf(value, region, copies));
      StoreInst* store = builder_.CreateStore(builder_.CreateZExt(current, storedType(value)), address);
      if (places_.contains(&value)) saves_.emplace_back(&value, store);
    });
    if (regions_.itemsMayPart) builder_.CreateStore(builder_.getInt32(successor), waitingFor());
    builder_.CreateStore(builder_.getInt8(1), builder_.CreateInBoundsPtrAdd(param(*region.function, Param::SavedOut),
                                                                            builder_.getInt64(successor)));
    builder_.CreateRetVoid();
    return exit;
  }

  Value* variableOf(Instruction& value, const Region& region, ValueToValueMapTy& copies) {
    return localVariable(variables_.lookup(&value), region, copies);
  }

  Value* localVariable(AllocaInst* original, const Region& region, ValueToValueMapTy& copies) {
    WeakTrackingVH& copy = copies[original];
    if (copy == nullptr) {
      BasicBlock& entry = region.function->getEntryBlock();
      copy = locals_.emplace_back(IRBuilder<>(&entry, entry.begin()).CreateAlloca(original->getAllocatedType()));
    }
    return copy;
  }

  /// Copies the blocks that are reachable from the region's start without passing a barrier.
  SmallVector<BasicBlock*> copyBlocks(unsigned index, ValueToValueMapTy& copies) {
    Region& region = regions_.list[index];
    SmallVector<BasicBlock*> blocks;
    for (SmallVector<BasicBlock*> pending{starts_[index]}; !pending.empty();) {
      BasicBlock* original = pending.pop_back_val();
      if (copies.count(original) != 0) continue;
      BasicBlock* copy = blocks.emplace_back(CloneBasicBlock(original, copies, "", region.function));
      copies[original] = copy;
      const unsigned next = regionOf_.lookup(original->getSingleSuccessor());
      if (next == 0) {
        append_range(pending, successors(original));
      } else {
        copy->getTerminator()->setSuccessor(0, exitTo(next, region, copies));
      }
      if (!isa<ReturnInst>(copy->getTerminator())) continue;
      region.mayFinish = true;
      builder_.SetInsertPoint(copy->getTerminator());
      if (regions_.itemsMayPart) builder_.CreateStore(builder_.getInt32(0), waitingFor());
    }
    return blocks;
  }

  void finishRegion(unsigned index) {
    Region& region = regions_.list[index];
    BasicBlock* prologue = &region.function->back();
    ValueToValueMapTy copies;
    locals_.clear();
    saves_.clear();
    for (auto [own, given] : zip(item_.args(), region.function->args())) copies[&own] = &given;
    const SmallVector<BasicBlock*> blocks = copyBlocks(index, copies);
    for (BasicBlock* block : blocks) {
      for (Instruction& instruction : *block) {
        if (auto* phi = dyn_cast<PHINode>(&instruction)) {
          phi->removeIncomingValueIf([&](unsigned edge) { return copies.count(phi->getIncomingBlock(edge)) == 0; },
                                     false);
        } else if (auto* variable = dyn_cast_or_null<AllocaInst>(getLoadStorePointerOperand(&instruction))) {
          localVariable(variable, region, copies);
        }
      }
    }
    remapInstructionsInBlocks(blocks, copies);
    builder_.SetInsertPoint(prologue);
    for (const auto& [value, restored] : restored_[index])
      builder_.CreateStore(restored, variableOf(*value, region, copies));
    builder_.CreateBr(blocks.front());
    DominatorTree dominators(*region.function);
    PromoteMemToReg(locals_, dominators);
    tidySavedValues(index, dominators);
  }

  void tidySavedValues(unsigned index, const DominatorTree& dominators) {
    for (const auto& [value, store] : saves_) {
      const Value* stored = store->getValueOperand();
      if (stored->getType() != value->getType() && isa<ZExtInst>(stored))
        stored = cast<ZExtInst>(stored)->getOperand(0);
      if (stored == restored_[index].lookup(value)) store->eraseFromParent();
    }
    const LoopInfo loops(dominators);
    for (const auto& [value, restored] : restored_[index]) {
      if (places_.contains(value) && isa<LoadInst>(restored)) sinkToUses(*cast<LoadInst>(restored), dominators, loops);
    }
  }

  Function& item_;
  ItemMemory& memory_;
  IRBuilder<> builder_;
  Regions regions_;
  SmallVector<BasicBlock*> starts_;
  DenseMap<const BasicBlock*, unsigned> regionOf_;
  std::vector<LiveValues> live_;
  DenseMap<const Value*, uint64_t> places_;  ///< in item memory, of the saved values that are not uniform
  uint64_t waitingPlace_ = 0;                ///< of the number of the region that an item waits for; 0 when it is done
  MapVector<Instruction*, AllocaInst*> variables_;
  std::vector<MapVector<Instruction*, Value*>> restored_;
  // Of the region being made:
  SmallVector<AllocaInst*> locals_;
  SmallVector<std::pair<Instruction*, StoreInst*>> saves_;
};

}  // namespace

Regions splitAtBarriers(Function& item, ItemMemory& memory) {
  removeCompilerFences(item);
  if (callsTo(item, kBarrierPrimitive).empty()) return {.list = {{.function = &item, .mayFinish = true}}};
  return Splitter(item, memory).run();
}

}  // namespace lockstep
