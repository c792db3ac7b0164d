#include "core/options.hpp"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "protocol/check_report.hpp"
#include "protocol/profile_records.hpp"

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

void parseChecks(Options& parsed) {
  for (const std::string& word : listVariable(kChecksVariable)) {
    const auto* known = std::ranges::find(kCheckNames, word, &CheckName::name);
    if (known != kCheckNames.end()) {
      parsed.checks |= known->bits;
    } else {
      std::fprintf(stderr, "lockstep: %s names '%s', which is no check\n", kChecksVariable, word.c_str());
    }
  }
  if ((parsed.checks & kCompiledChecks) != 0) parsed.kernelChecks = (parsed.checks & kCompiledChecks) | kCheckBounds;
  if (const char* folder = std::getenv(kCheckFolderVariable)) parsed.checkFolder = folder;
}

Options parseEnvironment() {
  Options parsed;
  parsed.devices = listVariable("LOCKSTEP_DEVICES");
  const std::vector<std::string> log = listVariable("LOCKSTEP_LOG");
  parsed.logErrors = std::ranges::count(log, "errors") != 0;
  parsed.logVariants = std::ranges::count(log, "variants") != 0;
  for (const std::string& setting : listVariable("LOCKSTEP_CODEGEN")) parsed.codegen += setting + ',';
  parseChecks(parsed);
  parsed.keepLines = parsed.kernelChecks != 0;
  if (const char* folder = std::getenv(profile::kFolderVariable)) parsed.profileFolder = folder;
  if (const char* path = std::getenv("LOCKSTEP_SPIRV_TRANSLATOR")) parsed.spirvTranslator = path;
  if (const char* folders = std::getenv("PATH")) parsed.searchPath = folders;
  return parsed;
}

/// Decimal, or hexadecimal after 0x.
uint64_t numberVariable(const char* name, uint64_t ifUnset = 0) {
  const std::vector<std::string> words = listVariable(name);
  if (words.empty()) return ifUnset;
  const std::string& text = words.front();
  const bool isHex = text.starts_with("0x") || text.starts_with("0X");
  const char* end = text.data() + text.size();
  uint64_t number = 0;
  const auto result = std::from_chars(text.data() + (isHex ? 2 : 0), end, number, isHex ? 16 : 10);
  if (words.size() == 1 && result.ec == std::errc() && result.ptr == end) return number;
  std::fprintf(stderr, "lockstep: %s is ignored, as it is not a whole number\n", name);
  return ifUnset;
}

TiOptions parseTiEnvironment() {
  return {.computeUnitList = listVariable("TI_OCL_COMPUTE_UNIT_LIST"),
          .workGroupSizeLimit = numberVariable("TI_OCL_WG_SIZE_LIMIT"),
          .allocationLimit = numberVariable("TI_OCL_LIMIT_DEVICE_MAX_MEM_ALLOC_SIZE"),
          .timeoutMilliseconds = numberVariable("TI_OCL_KERNEL_TIMEOUT_COMPUTE_UNIT"),
          .enableFp64 = std::getenv("TI_OCL_ENABLE_FP64") != nullptr,
          .cpuDeviceEnable = std::getenv("TI_OCL_CPU_DEVICE_ENABLE") != nullptr,
          .printfCoreId = numberVariable("TI_OCL_PRINTF_COREID", 1) != 0};
}

}  // namespace

const Options& options() {
  static const Options& parsed = *new Options(parseEnvironment());
  return parsed;
}

const TiOptions& tiOptions() {
  static const TiOptions& parsed = *new TiOptions(parseTiEnvironment());
  return parsed;
}

}  // namespace lockstep
