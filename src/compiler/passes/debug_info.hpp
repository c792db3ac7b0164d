// From the item function on, no function has a subprogram, and each instruction keeps the location that it had in the
// inlined kernel. So code moves freely between functions. finishDebugInfo makes that whole again for the back end.
#pragma once

#include <llvm/ADT/STLFunctionalExtras.h>

namespace llvm {
class CodeExtractor;
class CodeExtractorAnalysisCache;
class BasicBlock;
class DICompileUnit;
class DIFile;
class Function;
class Instruction;
class Module;
template <class T>
class ArrayRef;
}  // namespace llvm

namespace lockstep {

/// A module flag: some part of the program was built with -g. Otherwise its lines serve only our own reports.
inline constexpr const char* kDebuggerFlag = "lockstep.debugger";

bool hasLines(const llvm::Module& module);
bool describesVariables(const llvm::Module& module);

/// Before inlining: drops the descriptions of variables, and marks the calls whose code will be isInBuiltin.
void keepOnlyLines(llvm::Module& module);
/// Whether the instruction has its line from the call of a built-in function.
bool isInBuiltin(const llvm::Instruction& instruction);

void replaceUnits(llvm::Module& module, llvm::DICompileUnit& unit);

/// Calls `replacement` once for each file that the debug information names.
void replaceFiles(llvm::Module& module, llvm::function_ref<llvm::DIFile*(llvm::DIFile&)> replacement);

/// Runs an extractor of `blocks`, which would drop their locations. Null if they cannot be extracted.
llvm::Function* extractWithLines(llvm::CodeExtractor& extractor, llvm::ArrayRef<llvm::BasicBlock*> blocks,
                                 const llvm::CodeExtractorAnalysisCache& cache);

}  // namespace lockstep
