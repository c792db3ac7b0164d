// What a variant built with -g tells debuggers and profilers.
#pragma once

#include <string>

namespace llvm {
class Function;
class Module;
}  // namespace llvm

namespace lockstep {

/// Makes each function that the entry point is about to inline a call of the kernel of its own. A debugger would
/// otherwise set a line's breakpoint in only one of the regions and gangs that have a copy of the line.
void tellCopiesApart(llvm::Function& entry);

/// Readies the debug information for the back end, or without -g removes it. Sources that a debugger could not open are
/// written below `sourceFolder`, unless that is empty.
void finishDebugInfo(llvm::Module& module, const std::string& sourceFolder);

}  // namespace lockstep
