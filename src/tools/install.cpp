#include "tools/install.hpp"

#include <filesystem>
#include <stdexcept>

namespace lockstep::tools {

std::string installedFile(const std::string& relativePath) {
  const std::filesystem::path program = std::filesystem::canonical("/proc/self/exe");
  const std::filesystem::path file = program.parent_path().parent_path() / relativePath;
  if (!exists(file)) throw std::runtime_error(file.string() + " is missing");
  return file;
}

std::string installedCompiler() {
  return installedFile("libexec/lockstep/lockstep-compiler");
}

std::vector<std::string> compileCommand(const std::vector<std::string>& arguments) {
  std::vector<std::string> words{installedCompiler(), "compile"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return words;
}

std::vector<char*> argumentVector(std::vector<std::string>& words) {
  std::vector<char*> arguments;
  arguments.reserve(words.size() + 1);
  for (std::string& word : words) arguments.push_back(word.data());
  arguments.push_back(nullptr);
  return arguments;
}

}  // namespace lockstep::tools
