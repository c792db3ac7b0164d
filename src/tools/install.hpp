#pragma once

#include <string>
#include <vector>

namespace lockstep::tools {

/// The path of a file of this install. Throws if it is missing.
std::string installedFile(const std::string& relativePath);

std::string installedCompiler();

/// The command line of the compiler program's `compile` command.
std::vector<std::string> compileCommand(const std::vector<std::string>& arguments);

/// `words` as exec takes them. Valid while they are.
std::vector<char*> argumentVector(std::vector<std::string>& words);

}  // namespace lockstep::tools
