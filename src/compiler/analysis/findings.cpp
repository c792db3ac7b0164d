#include "compiler/analysis/findings.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Support/FormatVariadic.h>

#include "compiler/analysis/access_groups.hpp"

namespace lockstep {

using namespace llvm;

namespace {

std::string nameOf(const Value& value) {
  std::string name;
  raw_string_ostream stream(name);
  value.printAsOperand(stream, /*PrintType=*/false);
  return name;
}

std::string describe(const Shape& shape, const Gang& gang) {
  if (shape.isUniform()) return " uniform";
  std::string text;
  for (int bit = 0; bit < std::countr_zero(gang.size()); ++bit) {
    text += (shape.varying >> bit & 1) != 0 ? " ?" : " " + std::to_string(shape.strides[bit]);
  }
  return text;
}

std::string describe(const Gang& gang) {
  return formatv("{0},{1},{2}", gang.lanes, gang.columns, gang.rows);
}

}  // namespace

std::string listShapes(const ShapeAnalysis& shapes) {
  std::string text;
  for (Instruction& instruction : instructions(shapes.function())) {
    if (instruction.getType()->isVoidTy()) continue;
    text += nameOf(instruction) + ":" + describe(shapes.shape(&instruction), shapes.gang());
    text += shapes.assumptions().contains(&instruction) ? " (assumed)\n" : "\n";
  }
  return text;
}

std::string listFlow(const ShapeAnalysis& shapes) {
  std::string text;
  for (const BasicBlock* block : shapes.flow().blocks()) {
    const FlowNode& node = shapes.flow().node(block);
    text += nameOf(*block) + (node.maskBits == 0 ? ": all items" : ": masked");
    if (node.edges.size() == 2) text += node.branchBits == 0 ? ", uniform branch" : ", divergent branch";
    text += "\n";
  }
  return text;
}

std::string listAccessGroups(const ShapeAnalysis& shapes) {
  const AccessGroups groups(shapes);
  std::string text;
  for (const Instruction& instruction : instructions(shapes.function())) {
    const AccessGroup* group = groups.groupOf(instruction);
    if (group == nullptr || group->anchor.access != &instruction) continue;
    const bool loads = isa<LoadInst>(instruction);
    text += formatv("{0} of {1} bytes:", instruction.getOpcodeName(), group->elementBytes);
    for (const auto& [access, element] : group->members) {
      text += formatv(" [{0}] {1}", element, nameOf(loads ? *access : *getLoadStorePointerOperand(access)));
    }
    text += "\n";
  }
  return text;
}

std::string listGuardBound(const std::optional<GuardBound>& guard) {
  if (!guard) return "no bound\n";
  return formatv("x {0} {1}, {2}\n", guard->inclusive ? "<=" : "<", nameOf(*guard->bound),
                 guard->isSigned ? "signed" : "unsigned");
}

std::string listGangChoice(const GangChoice& choice) {
  return formatv("best: {0}\nrunner-up: {1}\ncycles per item: {2}\nscalar code may win: {3}\n", describe(choice.best),
                 describe(choice.runnerUp), choice.cyclesPerItem, choice.scalarMayWin ? "yes" : "no");
}

}  // namespace lockstep
