// Keeps a kernel's variables where a debugger finds them. Each stays in its work-item's memory, and each work-item has
// a table of its ids and of its variables' addresses. A region only has to say where the running item's table is.
#pragma once

#include <llvm/IR/DebugInfoMetadata.h>

#include "compiler/passes/lower_private_memory.hpp"

namespace lockstep {

/// The steps, in their order. The regions have to run with a gang of one.
class VariableKeeper {
 public:
  /// Before any pass. Accesses to variables become volatile, and have to stay so.
  explicit VariableKeeper(llvm::Module& module);
  /// Once all calls are inlined.
  void fillTable(llvm::Function& kernel);
  /// Before the item function is split at barriers.
  void placeTable(llvm::Function& item, ItemMemory& memory);
  void describe(llvm::Function& region) const;

 private:
  struct Variable {
    llvm::DILocalVariable* description;
    llvm::DILocation* location;
    llvm::SmallVector<uint64_t, 6> path;  ///< DWARF operations from the table's address to the variable's
  };

  uint64_t addEntry(llvm::IRBuilder<>& builder, llvm::Value* table, llvm::Value* value);
  void addStops(llvm::Function& kernel, llvm::Value* table);
  void addIds(llvm::IRBuilder<>& builder, llvm::Value* table, llvm::ArrayRef<llvm::DILocation*> frames);
  void addLocalMemory(llvm::IRBuilder<>& builder, llvm::Value* table, llvm::ArrayRef<llvm::DILocation*> frames);

  std::vector<Variable> variables_;
  uint64_t tableBytes_ = 0;
  uint64_t tablePlace_ = 0;
};

}  // namespace lockstep
