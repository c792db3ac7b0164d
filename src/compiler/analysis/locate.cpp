#include "compiler/analysis/locate.hpp"

#include <llvm/IR/BasicBlock.h>
#include <llvm/IR/DebugInfoMetadata.h>

namespace lockstep {

using namespace llvm;

namespace {

SourceLocation lineOf(const DILocation& location) {
  StringRef text = location.getLine() == 0 ? "" : location.getSource().value_or("");
  for (unsigned line = 1; line < location.getLine() && !text.empty(); ++line) text = text.split('\n').second;
  // Clang counts the bytes of a byte order mark as columns, and editors do not.
  constexpr StringLiteral kBom = "\xEF\xBB\xBF";
  const bool hasBom = location.getLine() == 1 && text.consume_front(kBom) && location.getColumn() > kBom.size();
  return {.file = location.getFilename().str(),
          .line = location.getLine(),
          .column = static_cast<uint32_t>(location.getColumn() - (hasBom ? kBom.size() : 0)),
          .function = location.getScope()->getSubprogram()->getName().str(),
          .text = text.split('\n').first.str()};
}

bool hasLine(const Instruction& instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
}

}  // namespace

std::vector<SourceLocation> locate(const DILocation* location) {
  std::vector<SourceLocation> chain;
  for (; location != nullptr; location = location->getInlinedAt()) chain.push_back(lineOf(*location));
  return chain;
}

std::vector<SourceLocation> locate(const Instruction& instruction) {
  if (hasLine(instruction)) return locate(instruction.getDebugLoc());
  for (const Value* operand : instruction.operand_values()) {
    const auto* source = dyn_cast<Instruction>(operand);
    if (source != nullptr && hasLine(*source)) return locate(source->getDebugLoc());
  }
  for (const Instruction& later : make_range(instruction.getIterator(), instruction.getParent()->end())) {
    if (hasLine(later)) return locate(later.getDebugLoc());
  }
  return locate(instruction.getDebugLoc());
}

}  // namespace lockstep
