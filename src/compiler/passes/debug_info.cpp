#include "compiler/passes/debug_info.hpp"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ValueHandle.h>
#include <llvm/Transforms/Utils/CodeExtractor.h>

namespace lockstep {

using namespace llvm;

namespace {

/// The nodes that the module's code and compile units lead to.
SetVector<MDNode*> debugNodes(Module& module) {
  SetVector<MDNode*> nodes;
  const auto add = [&](Metadata* metadata) {
    if (auto* node = dyn_cast_or_null<MDNode>(metadata)) nodes.insert(node);
  };
  for (DICompileUnit* unit : module.debug_compile_units()) add(unit);
  for (Function& function : module) {
    add(function.getSubprogram());
    for (Instruction& instruction : instructions(function)) {
      add(instruction.getDebugLoc().get());
      add(instruction.getMetadata(LLVMContext::MD_loop));
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) {
        add(record.getVariable());
        add(record.getDebugLoc().get());
      }
    }
  }
  // The list grows as it is walked.
  for (size_t next = 0; next < nodes.size();) {
    for (Metadata* operand : nodes[next++]->operands()) add(operand);
  }
  return nodes;
}

template <class Node>
void replaceNodes(Module& module, function_ref<Node*(Node&)> replacement) {
  DenseMap<Node*, Node*> replaced;
  for (MDNode* node : debugNodes(module)) {
    for (unsigned index = 0; index < node->getNumOperands(); ++index) {
      auto* old = dyn_cast_or_null<Node>(node->getOperand(index).get());
      if (old == nullptr) continue;
      Node*& fresh = replaced[old];
      if (fresh == nullptr) fresh = replacement(*old);
      node->replaceOperandWith(index, fresh);
    }
  }
}

}  // namespace

bool hasLines(const Module& module) {
  return !module.debug_compile_units().empty();
}

bool describesVariables(const Module& module) {
  return hasLines(module) && any_of(module, [](const Function& function) {
           return any_of(instructions(function), std::mem_fn(&Instruction::hasDbgRecords));
         });
}

void keepOnlyLines(Module& module) {
  if (!hasLines(module)) return;
  for (Function& function : module) {
    for (Instruction& instruction : instructions(function)) {
      instruction.dropDbgRecords();
      const auto* call = dyn_cast<CallInst>(&instruction);
      const Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
      const DILocation* at = instruction.getDebugLoc();
      if (callee == nullptr || callee->isDeclaration() || callee->getSubprogram() != nullptr || at == nullptr) continue;
      instruction.setDebugLoc(DILocation::get(module.getContext(), at->getLine(), at->getColumn(), at->getScope(),
                                              at->getInlinedAt(), /*ImplicitCode=*/true));
    }
  }
}

bool isInBuiltin(const Instruction& instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc()->isImplicitCode();
}

void replaceUnits(Module& module, DICompileUnit& unit) {
  replaceNodes<DICompileUnit>(module, [&](DICompileUnit&) { return &unit; });
}

void replaceFiles(Module& module, function_ref<DIFile*(DIFile&)> replacement) {
  replaceNodes<DIFile>(module, replacement);
}

Function* extractWithLines(CodeExtractor& extractor, ArrayRef<BasicBlock*> blocks,
                           const CodeExtractorAnalysisCache& cache) {
  SmallVector<std::pair<WeakVH, DebugLoc>> locations;
  for (BasicBlock* block : blocks) {
    for (Instruction& instruction : *block) {
      if (instruction.getDebugLoc()) locations.emplace_back(&instruction, instruction.getDebugLoc());
    }
  }
  Function* extracted = extractor.extractCodeRegion(cache);
  for (const auto& [instruction, location] : locations) {
    if (instruction != nullptr) cast<Instruction>(instruction)->setDebugLoc(location);
  }
  return extracted;
}

}  // namespace lockstep
