#include "core/codegen_override.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <charconv>

#include "core/options.hpp"
#include "protocol/build_options.hpp"

namespace lockstep {
namespace {

/// Removes and returns what comes before `separator`.
std::string_view takeUntil(std::string_view& text, char separator) {
  const std::string_view head = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(head.size() + 1, text.size()));
  return head;
}

bool readNumber(std::string_view text, uint32_t& number) {
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end();
}

bool readGang(std::string_view text, ForcedGang& gang) {
  for (uint32_t* field : {&gang.lanes, &gang.columns, &gang.rows}) {
    if (!readNumber(takeUntil(text, 'x'), *field) || std::popcount(*field) > 1 || *field > kMaxGroupSize) return false;
  }
  return text.empty();
}

bool applySetting(std::string_view setting, CodegenOverride& result) {
  const std::string_view name = takeUntil(setting, '=');
  if (name == "tier") {
    result.tier = setting == "tuned" ? Tier::Tuned : Tier::Quick;
    return setting == "tuned" || setting == "quick";
  }
  if (name == "cpu") {
    result.cpu = setting;
    return !setting.empty();
  }
  return (name == "candidate" && readNumber(setting, result.candidate)) ||
         (name == "gang" && readGang(setting, result.gang));
}

}  // namespace

CodegenOverride parseCodegenOverride(std::string_view settings) {
  CodegenOverride result;
  while (!settings.empty()) {
    const std::string_view setting = takeUntil(settings, ',');
    if (!applySetting(setting, result)) {
      throw InvalidOption("code generation setting '" + std::string(setting) +
                          "' is none of tier=quick, tier=tuned, candidate=N, gang=LANESxCOLUMNSxROWS and cpu=NAME");
    }
  }
  if (!result.tier && result.candidate != 0) result.tier = Tier::Tuned;
  if (!result.tier && result.gang != ForcedGang{}) result.tier = Tier::Quick;
  return result;
}

CodegenOverride takeCodegenOverride(std::string& buildOptions) {
  constexpr std::string_view kOption = "-lockstep-codegen=";
  const size_t start = buildOptions.find(kOption);
  if (start == std::string::npos || (start > 0 && std::isspace(buildOptions[start - 1]) == 0)) {
    return parseCodegenOverride(options().codegen);
  }
  const std::string word = buildOptions.substr(start, buildOptions.find_first_of(" \t\r\n", start) - start);
  buildOptions.erase(start, word.size());
  return parseCodegenOverride(std::string_view(word).substr(kOption.size()));
}

}  // namespace lockstep
