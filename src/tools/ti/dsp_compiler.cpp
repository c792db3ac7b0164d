#include "tools/ti/dsp_compiler.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <iostream>
#include <stdexcept>
#include <system_error>

#include "tools/install.hpp"

namespace lockstep::tools {
namespace {

/// The text that splitOptions() takes apart into `words`.
std::string joinOptions(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) {
    // A backslash would escape the closing quote or a space after it, so final ones stand outside, before a tab.
    const size_t quoted = word.find_last_not_of('\\') + 1;
    text += '"';
    for (const char c : word.substr(0, quoted)) {
      if (c == '"' || c == ' ') text += '\\';
      text += c;
    }
    text += '"' + word.substr(quoted) + '\t';
  }
  return text;
}

bool succeeds(std::vector<std::string> words) {
  const std::vector<char*> arguments = argumentVector(words);
  pid_t child = 0;
  if (const int error = posix_spawn(&child, arguments.front(), nullptr, nullptr, arguments.data(), environ)) {
    throw std::system_error(error, std::generic_category(), "cannot run " + words.front());
  }
  int status = 0;
  if (waitpid(child, &status, 0) != child) throw std::system_error(errno, std::generic_category(), "waitpid");
  if (WIFSIGNALED(status)) std::cerr << "the compiler ended: " << strsignal(WTERMSIG(status)) << '\n';
  return status == 0;
}

}  // namespace

std::string Arguments::take() {
  std::string word(front());
  rest_ = rest_.subspan(1);
  return word;
}

bool Arguments::takeFlag(std::initializer_list<std::string_view> names) {
  if (std::ranges::find(names, front()) == names.end()) return false;
  take();
  return true;
}

std::optional<std::string> Arguments::takeValue(std::initializer_list<std::string_view> names) {
  for (const std::string_view name : names) {
    if (!front().starts_with(name)) continue;
    const std::string joined(front().substr(name.size()));
    if (name.starts_with("--") && !joined.empty() && joined.front() != '=') continue;
    take();
    if (!joined.empty()) return joined.substr(joined.front() == '=' ? 1 : 0);
    if (empty()) throw std::runtime_error(std::string(name) + " needs a value");
    return take();
  }
  return std::nullopt;
}

bool compileForDsp(const DspCompilation& compilation) {
  std::vector<std::string> words = compileCommand({"--target", "dsp", "-o", compilation.output});
  if (!compilation.options.empty()) words.insert(words.end(), {"--options", joinOptions(compilation.options)});
  if (!compilation.link) words.insert(words.end(), {"--emit", "object"});
  words.push_back(compilation.source);
  if (compilation.verbose) {
    for (const std::string& word : words) std::cout << word << ' ';
    std::cout << '\n' << std::flush;
  }
  if (succeeds(std::move(words))) return true;
  if (is_regular_file(compilation.output)) remove(compilation.output);
  return false;
}

}  // namespace lockstep::tools
