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
      for (DbgVariableRecord& record : filterDbgVars(instruction.getDbgRecordRange())) add(record.getVariable());
    }
  }
  for (size_t index = 0; index < nodes.size(); ++index) {
    for (Metadata* operand : nodes[index]->operands()) add(operand);
  }
  return nodes;
}

}  // namespace

bool hasLines(const Module& module) {
  return !module.debug_compile_units().empty();
}

void replaceFiles(Module& module, function_ref<DIFile*(DIFile&)> replacement) {
  DenseMap<DIFile*, DIFile*> replaced;
  for (MDNode* node : debugNodes(module)) {
    for (unsigned index = 0; index < node->getNumOperands(); ++index) {
      auto* file = dyn_cast_or_null<DIFile>(node->getOperand(index));
      if (file == nullptr) continue;
      DIFile*& fresh = replaced[file];
      if (fresh == nullptr) fresh = replacement(*file);
      node->replaceOperandWith(index, fresh);
    }
  }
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
