#include "compiler/analysis/shape_analysis.hpp"

#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include "compiler/analysis/item_function.hpp"
#include "compiler/analysis/shape_rules.hpp"
#include "compiler/analysis/sub_group_calls.hpp"
#include "compiler/analysis/waiting_loops.hpp"

namespace lockstep {

using namespace llvm;

ShapeAnalysis::ShapeAnalysis(Function& item, Gang gang, ShapeOptions options)
    : item_(item), gang_(gang), options_(options), dominators_(item), loops_(dominators_), flow_(item, loops_) {
  shapes_[param(item, Param::X)] = Shape::counting(gang.columnBits());
  shapes_[param(item, Param::Y)] = Shape::counting(gang.rowBits());
  shapes_[param(item, Param::Slot)] = Shape::counting(gang.allBits());
  solve();
}

ShapeAnalysis::ShapeAnalysis(Function& item)
    : item_(item), gang_{.lanes = 2, .columns = 2}, dominators_(item), loops_(dominators_), flow_(item, loops_) {
  for (const Param id : {Param::X, Param::Y, Param::Z, Param::Slot}) shapes_[param(item, id)] = Shape::varyingOver(1);
  for (const Instruction& instruction : instructions(item)) {
    if (isSubGroupCall(instruction)) shapes_[&instruction] = Shape::varyingOver(1);
  }
  // Items that take turns under a lock read different values from one address.
  if (mayWaitForOtherItems(item)) {
    for (const Instruction& instruction : instructions(item)) {
      if (isa<LoadInst>(instruction) && !isPure(instruction)) shapes_[&instruction] = Shape::varyingOver(1);
    }
  }
  solve();
}

Shape ShapeAnalysis::shape(const Value* value) const {
  if (const auto* constant = dyn_cast<ConstantInt>(value); constant != nullptr && hasStrides(*value->getType())) {
    return Shape::constant(constant->getSExtValue());
  }
  return shapes_.lookup(value);
}

GangBits ShapeAnalysis::dependence(const Value* value) const {
  const auto found = shapes_.find(value);
  return found == shapes_.end() ? 0 : found->second.dependence();
}

void ShapeAnalysis::solve() {
  if (options_.optimism == Optimism::Checkable) {
    const auto isKnown = [&](const Value* value) { return !isa<Instruction>(value) || knownAtEntry_.contains(value); };
    for (BasicBlock* block : flow_.blocks()) {
      for (Instruction& instruction : *block) {
        if (isPure(instruction) && all_of(instruction.operand_values(), isKnown)) knownAtEntry_.insert(&instruction);
      }
    }
  }
  // Shapes start at their best and only get worse, so this ends.
  for (bool changed = true; changed;) {
    flow_.plan([&](const Value* condition) { return dependence(condition); }, options_.entryBits);
    assumptions_.clear();
    changed = false;
    for (BasicBlock* block : flow_.blocks()) {
      for (Instruction& instruction : *block) changed |= update(instruction);
    }
  }
}

bool ShapeAnalysis::mayAssume(const Instruction& instruction) const {
  if (options_.optimism == Optimism::Unchecked) return true;
  // Only the condition of a select has to be checked.
  return knownAtEntry_.contains(isa<SelectInst>(instruction) ? instruction.getOperand(0) : &instruction);
}

bool ShapeAnalysis::update(Instruction& instruction) {
  if (instruction.getType()->isVoidTy()) return false;
  const auto* phi = dyn_cast<PHINode>(&instruction);
  Shape found = phi != nullptr ? phiShape(*phi) : provenShape(instruction, *this);
  if (found.varying != 0 && mayAssume(instruction)) {
    if (const std::optional<LikelyShape> likely = likelyShape(instruction, *this)) {
      found = likely->shape;
      assumptions_[&instruction] = likely->assumption;
    }
  }
  const auto [entry, isNew] = shapes_.try_emplace(&instruction, found);
  const Shape merged = entry->second.joined(found);
  return std::exchange(entry->second, merged) != merged || isNew;
}

Shape ShapeAnalysis::phiShape(const PHINode& phi) const {
  std::optional<Shape> merged;
  for (const Value* incoming : phi.incoming_values()) {
    const bool unvisited = isa<Instruction>(incoming) && !shapes_.contains(incoming);
    if (unvisited || isa<UndefValue>(incoming)) continue;
    merged = merged ? merged->joined(shape(incoming)) : shape(incoming);
  }
  const GangBits joinBits = flow_.node(phi.getParent()).joinBits;
  return merged.value_or(Shape{}).madeVarying(joinBits);
}

}  // namespace lockstep
