// What the commands that compile a source file share. A target is LLVM's name of a processor, empty for the host's, or
// a GPU architecture.
#pragma once

#include <functional>
#include <string>

namespace lockstep {

bool isGpu(const std::string& target);

/// The program binary, or nothing on failure. Prints the build log on standard error.
std::string buildFile(const std::string& file, const std::string& options, const std::string& target);

/// Writes to standard output if `path` is empty. Throws BuildError.
void writeOutput(const std::string& path, const std::string& bytes);

/// The exit status for `work`, which tells whether it succeeded. Prints a BuildError that it throws.
int statusOf(const std::function<bool()>& work);

}  // namespace lockstep
