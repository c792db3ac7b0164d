#pragma once

#include <string>

namespace lockstep {

/// Has the llvm-spirv at `translator` turn a module into bitcode that calls OpenCL C's built-ins. No file is made.
/// Throws BuildError, with the program's own words, if it fails or crashes.
std::string runTranslator(const std::string& translator, const std::string& module);

}  // namespace lockstep
