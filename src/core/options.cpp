#include "core/options.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace lockstep {
namespace {

/// The words of a variable that holds a list separated by commas.
std::vector<std::string> listVariable(const char* name) {
  constexpr std::string_view kSeparators = ", \t\r";
  const char* value = std::getenv(name);
  const std::string_view text = value != nullptr ? value : "";
  std::vector<std::string> words;
  for (size_t begin = text.find_first_not_of(kSeparators); begin != std::string_view::npos;) {
    const size_t end = text.find_first_of(kSeparators, begin);
    words.emplace_back(text.substr(begin, end - begin));
    begin = text.find_first_not_of(kSeparators, end);
  }
  return words;
}

Options parseEnvironment() {
  Options parsed;
  parsed.devices = listVariable("LOCKSTEP_DEVICES");
  const std::vector<std::string> log = listVariable("LOCKSTEP_LOG");
  parsed.logErrors = std::ranges::count(log, "errors") != 0;
  parsed.logVariants = std::ranges::count(log, "variants") != 0;
  for (const std::string& setting : listVariable("LOCKSTEP_CODEGEN")) parsed.codegen += setting + ',';
  return parsed;
}

}  // namespace

const Options& options() {
  static const Options& parsed = *new Options(parseEnvironment());
  return parsed;
}

}  // namespace lockstep
