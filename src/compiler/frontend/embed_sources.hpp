#pragma once

namespace clang {
class SourceManager;
}

namespace llvm {
class Module;
}

namespace lockstep {

/// Puts the text of each file that the debug information names into it, with each line where `#line` says it is, and
/// LF for each line's end. Takes the lines from what is not the user's code, so that it gets those of its callers.
void embedSources(llvm::Module& module, const clang::SourceManager& sources);

}  // namespace lockstep
