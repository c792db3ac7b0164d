#include "protocol/build_options.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace lockstep {
namespace {

constexpr std::string_view kWhiteSpace = " \t\n\r\f\v";

/// Permissions that the linker may be given too. It is free not to use them, and does not.
constexpr auto kMathOptions = std::to_array<std::string_view>(
    {"-cl-no-signed-zeros", "-cl-unsafe-math-optimizations", "-cl-finite-math-only", "-cl-fast-relaxed-math"});
constexpr auto kFrontendOptions =
    std::to_array<std::string_view>({"-cl-single-precision-constant", "-cl-fp32-correctly-rounded-divide-sqrt",
                                     "-cl-mad-enable", "-cl-uniform-work-group-size", "-w", "-Werror"});
/// Permissions and hints that change nothing here.
constexpr auto kIgnoredOptions =
    std::to_array<std::string_view>({"-cl-denorms-are-zero", "-cl-no-subgroup-ifp", "-cl-strict-aliasing",
                                     "-cl-no-signed-zeroes", "-O1", "-O2", "-O3"});
/// Arguments may always overlap here, and no temporary file is made.
constexpr auto kIgnoredTiOptions = std::to_array<std::string_view>(
    {"-a", "--alias", "-k", "--keep", "-s", "--symbols", "-v", "--verbose", "-d", "--tmpdir", "--export-syms"});
constexpr std::string_view kMaxRegistersOption = "-cl-nv-maxrregcount";
constexpr std::string_view kOptLevelOption = "-cl-nv-opt-level";
constexpr auto kNvidiaNumberOptions = std::to_array<std::string_view>({kMaxRegistersOption, kOptLevelOption});

struct Standard {
  std::string_view name;
  unsigned languageVersion;  ///< for C++, that of the OpenCL C which it extends
  unsigned cxxVersion = 0;
};

constexpr auto kStandards = std::to_array<Standard>({{"CL1.0", 100},
                                                     {"CL1.1", 110},
                                                     {"CL1.2", 120},
                                                     {"CL2.0", 200},
                                                     {"CL3.0", 300},
                                                     {"CL3.1", 310},
                                                     {"CLC++", 200, 100},
                                                     {"CLC++1.0", 200, 100},
                                                     {"CLC++2021", 300, 202100}});

bool contains(const auto& options, std::string_view word) {
  return std::ranges::find(options, word) != options.end();
}

/// Whether `word` is an option whose value may be joined to it or be the next word.
bool takesValue(std::string_view word) {
  return word == "-D" || word == "-U" || word == "-I";
}

/// Removes the first word from `text`, which starts with one.
std::string takeWord(std::string_view& text) {
  std::string word;
  char openQuote = 0;
  for (; !text.empty(); text.remove_prefix(1)) {
    const char c = text.front();
    if (c == '\\' && text.size() > 1 && (text[1] == '"' || text[1] == ' ')) {
      text.remove_prefix(1);
      word += text.front();
    } else if (openQuote != 0 && c == openQuote) {
      openQuote = 0;
    } else if (openQuote == 0 && (c == '"' || (c == '\'' && (word.empty() || takesValue(word))))) {
      openQuote = c;
    } else if (openQuote == 0 && kWhiteSpace.find(c) != std::string_view::npos) {
      break;
    } else {
      word += c;
    }
  }
  if (openQuote != 0) throw InvalidOption("the quote in build option '" + word + "' is not closed");
  return word;
}

const Standard& findStandard(std::string_view name, bool tiDsp) {
  std::string names;
  for (const Standard& standard : kStandards) {
    if (tiDsp && (standard.languageVersion > 300 || standard.cxxVersion != 0)) continue;
    if (name == standard.name) return standard;
    names.append(names.empty() ? "" : ", ").append(standard.name);
  }
  throw InvalidOption("'-cl-std=" + std::string(name) + "' is not one of " + names);
}

/// The options of cl_nv_compiler_options. A program passes the same ones to all its devices, so each accepts them.
bool applyNvidiaOption(std::string_view word, BuildOptions& options) {
  const std::string_view name = word.substr(0, word.find('='));
  if (!contains(kNvidiaNumberOptions, name)) return word.starts_with("-cl-nv-");
  const std::string_view digits = word.substr(std::min(name.size() + 1, word.size()));
  unsigned number = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    throw InvalidOption("build option '" + std::string(name) + "' needs a number");
  }
  if (name == kMaxRegistersOption) options.maxRegisters = number;
  if (name == kOptLevelOption && number == 0) options.optimize = false;
  return true;
}

bool applyTiOption(const std::string& word, BuildStep step, BuildOptions& options) {
  const auto endsWord = [&](std::string_view suffix) { return word.ends_with(suffix); };
  if (word == "--debug") {
    options.debugInfo = true;
  } else if (step == BuildStep::Compile && !word.starts_with('-') &&
             std::ranges::any_of(kLinkInputSuffixes, endsWord)) {
    options.linkInputs.push_back(word);
  } else {
    return contains(kIgnoredTiOptions, word);
  }
  return true;
}

bool applyCompileOption(const std::string& word, bool tiDsp, BuildOptions& options) {
  constexpr std::string_view kStandard = "-cl-std=";
  if (takesValue(word.substr(0, 2)) || contains(kMathOptions, word) || contains(kFrontendOptions, word)) {
    options.frontendArguments.push_back(word);
    options.exactDivideAndSqrt |= word == "-cl-fp32-correctly-rounded-divide-sqrt";
  } else if (word.starts_with(kStandard)) {
    const Standard& standard = findStandard(word.substr(kStandard.size()), tiDsp);
    options.languageVersion = standard.languageVersion;
    options.cxxVersion = standard.cxxVersion;
  } else if (word == "-cl-opt-disable" || word == "-O0") {
    options.optimize = false;
  } else if (word == "-g") {
    options.debugInfo = true;
  } else if (word == "-cl-kernel-arg-info") {
    options.kernelArgInfo = true;
  } else {
    return applyNvidiaOption(word, options);
  }
  return true;
}

bool applyLinkOption(const std::string& word, BuildOptions& options) {
  if (word == "-create-library") {
    options.createLibrary = true;
    return true;
  }
  return word == "-enable-link-options" || word == "-g" || contains(kMathOptions, word) ||
         applyNvidiaOption(word, options);
}

}  // namespace

std::vector<std::string> splitOptions(std::string_view text) {
  std::vector<std::string> words;
  for (size_t start = 0; (start = text.find_first_not_of(kWhiteSpace)) != std::string_view::npos;) {
    text.remove_prefix(start);
    words.push_back(takeWord(text));
  }
  return words;
}

BuildOptions parseBuildOptions(std::string_view text, BuildStep step, bool tiDsp) {
  BuildOptions options;
  const bool linking = step == BuildStep::Link;
  const std::vector<std::string> words = splitOptions(text);
  for (auto next = words.begin(); next != words.end();) {
    std::string word = *next++;
    if (word.empty() || contains(kIgnoredOptions, word)) continue;
    if (!linking && takesValue(word)) {
      if (next == words.end()) throw InvalidOption("build option '" + word + "' needs a value");
      if (next->empty()) continue;
      word += *next++;
    }
    if (tiDsp && applyTiOption(word, step, options)) continue;
    const bool takesNextWord = contains(kNvidiaNumberOptions, word) || word == "-cl-nv-arch";
    if (takesNextWord && next != words.end()) word += "=" + *next++;
    if (!(linking ? applyLinkOption(word, options) : applyCompileOption(word, tiDsp, options))) {
      throw InvalidOption((linking ? "unknown link option '" : "unknown build option '") + word + "'");
    }
  }
  if (contains(words, "-enable-link-options") && !options.createLibrary) {
    throw InvalidOption("link option '-enable-link-options' needs '-create-library'");
  }
  return options;
}

}  // namespace lockstep
