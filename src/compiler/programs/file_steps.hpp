// What the commands that compile a source file share. A target is LLVM's name of a processor, empty for the host's, a
// GPU architecture, or "dsp".
#pragma once

#include <functional>
#include <string>

namespace lockstep {

bool isGpu(const std::string& target);

/// The program binary, or nothing on failure. Prints the build log on standard error. For the DSP, a .c file is plain
/// C, which is never linked.
std::string buildFile(const std::string& file, const std::string& options, const std::string& target, bool link = true);

/// Writes to standard output if `path` is empty. Throws BuildError.
void writeOutput(const std::string& path, const std::string& bytes);

/// The exit status for `work`, which tells whether it succeeded. Prints a BuildError that it throws.
int statusOf(const std::function<bool()>& work);

}  // namespace lockstep
