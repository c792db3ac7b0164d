// The report for people.
#include <algorithm>
#include <cstdio>
#include <set>

#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

using Row = std::vector<std::string>;

std::string formatNumber(double value, int decimals, const char* unit) {
  std::array<char, 48> text{};
  std::snprintf(text.data(), text.size(), "%.*f%s", decimals, value, unit);
  return text.data();
}

/// To three digits.
std::string formatTime(uint64_t nanoseconds) {
  if (nanoseconds == 0) return "-";
  constexpr std::array kUnits{" us", " ms", " s"};
  double value = 1e-3 * static_cast<double>(nanoseconds);
  size_t unit = 0;
  for (; value >= 999.5 && unit + 1 < kUnits.size(); ++unit) value /= 1000;
  return formatNumber(value, value < 9.995 ? 2 : value < 99.95 ? 1 : 0, kUnits[unit]);
}

std::string formatShare(uint64_t part, uint64_t whole) {
  return formatNumber(100 * static_cast<double>(part) / static_cast<double>(std::max<uint64_t>(whole, 1)), 1, "%");
}

std::string counted(uint64_t count, const char* one, const char* many) {
  return std::to_string(count) + ' ' + (count == 1 ? one : many);
}

std::string joined(const std::vector<std::string>& parts) {
  std::string text;
  for (const std::string& part : parts) text += (text.empty() ? "" : ", ") + part;
  return text;
}

/// Those that did not complete.
std::string mishaps(const Outcomes& outcomes) {
  std::vector<std::string> parts;
  if (outcomes.failed != 0) parts.push_back(std::to_string(outcomes.failed) + " failed");
  if (outcomes.unfinished != 0) parts.push_back(std::to_string(outcomes.unfinished) + " unfinished");
  return parts.empty() ? "" : "and " + joined(parts);
}

/// The first `leftColumns` are text, and so is the last, which is not padded. Empty if there are only the titles.
std::string formatTable(const std::vector<Row>& rows, size_t leftColumns) {
  if (rows.size() == 1) return "";
  const auto widthOf = [](const std::string& cell) -> size_t {
    return std::ranges::count_if(cell, [](char byte) { return (byte & 0xC0) != 0x80; });
  };
  std::vector<size_t> widths(rows.front().size() - 1);
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) widths[i] = std::max(widths[i], widthOf(row[i]));
  }
  std::string text = "\n";
  for (const Row& row : rows) {
    for (size_t i = 0; i < widths.size(); ++i) {
      const std::string padding(widths[i] - widthOf(row[i]), ' ');
      text += (i < leftColumns ? row[i] + padding : padding + row[i]) + "  ";
    }
    text += row.back();
    text.erase(text.find_last_not_of(' ') + 1) += '\n';
  }
  return text;
}

std::string kernelTable(const Profile& profile) {
  std::vector<Row> rows{{"kernel", "device", "program", "launches", "total", "of wall", "median", "compile",
                         "background", "bytes in", "bytes out", ""}};
  for (const KernelProfile& kernel : profile.kernels) {
    rows.push_back({kernel.name, kernel.device, std::to_string(kernel.program),
                    std::to_string(kernel.launches.completed), formatTime(kernel.total),
                    formatShare(kernel.total, profile.wallTime), formatTime(kernel.median),
                    formatTime(kernel.compileWait), formatTime(kernel.backgroundCompile),
                    std::to_string(kernel.bytesIn), std::to_string(kernel.bytesOut), mishaps(kernel.launches)});
  }
  return formatTable(rows, 2);
}

std::string commandTable(const Profile& profile) {
  std::vector<Row> rows{{"command", "count", "bytes", "total", "of wall", ""}};
  for (const auto& [name, kind] : profile.commands) {
    rows.push_back({name, std::to_string(kind.commands.completed), std::to_string(kind.bytes), formatTime(kind.total),
                    kind.total != 0 ? formatShare(kind.total, profile.wallTime) : "-", mishaps(kind.commands)});
  }
  return formatTable(rows, 1);
}

std::string programTable(const Profile& profile) {
  std::vector<Row> rows{{"program", "device", "builds", "total", "of wall", "options"}};
  for (const ProgramProfile& program : profile.programs) {
    rows.push_back({std::to_string(rows.size()), program.device, std::to_string(program.builds.completed),
                    formatTime(program.total), formatShare(program.total, profile.wallTime),
                    program.builds.completed != 0 ? program.options : mishaps(program.builds)});
  }
  return formatTable(rows, 2);
}

std::string variantName(const VariantProfile& variant) {
  return variant.spec.tier == Tier::Quick ? "quick code" : "tuned code, plan " + std::to_string(variant.spec.candidate);
}

std::string formatVariants(const KernelProfile& kernel) {
  uint64_t busy = 0;
  for (const VariantProfile& variant : kernel.variants) busy += variant.busy;
  std::string text;
  const std::vector<std::string>* saidLast = nullptr;
  for (const VariantProfile& variant : kernel.variants) {
    text += "  " + variantName(variant) + (variant.wasCached ? ", from the cache: " : ": ");
    if (variant.isForCpu) text += formatShare(variant.busy, busy) + " of the work, ";
    text += counted(variant.launches, "launch", "launches") + "\n    " + variant.manner + '\n';
    if (!variant.knowledge.empty()) {
      const bool isSame = saidLast != nullptr && *saidLast == variant.knowledge;
      text += "    compiled for " + (isSame ? "the same" : joined(variant.knowledge)) + '\n';
    }
    saidLast = &variant.knowledge;
  }
  return text;
}

std::string formatPlace(const SourceLocation& place) {
  return place.file + ':' + std::to_string(place.line) + ':' + std::to_string(place.column);
}

std::string formatRemarks(const KernelProfile& kernel) {
  if (!kernel.whyNoRemarks.empty()) return "  No remarks by line: " + kernel.whyNoRemarks + ".\n";
  if (!kernel.remarkedVariant) return "";
  const std::string variant = variantName(kernel.variants[*kernel.remarkedVariant]);
  if (kernel.remarks.empty()) return "  The compiler has no remarks on the " + variant + ".\n";
  std::string text = "  What costs speed in the " + variant + ":\n";
  std::set<std::string> given;
  for (const Remark& remark : kernel.remarks) {
    const SourceLocation& place = remark.chain.front();
    text += "  " + formatPlace(place) + ": " + remark.kind;
    if (given.insert(remark.advice).second) text += ": " + remark.advice;
    const size_t indent = std::min(place.text.find_first_not_of(" \t"), place.text.size());
    text += "\n    " + std::to_string(place.line) + " | " + place.text.substr(indent) + '\n';
    for (size_t i = 1; i < remark.chain.size(); ++i) text += "    called at " + formatPlace(remark.chain[i]) + '\n';
  }
  return text;
}

}  // namespace

std::string formatReport(const Profile& profile) {
  std::string text = "lockstep profile: " + formatTime(profile.wallTime) + " of wall time";
  if (profile.processCount == 0) return text + ", and no process made a queue or built a program\n";
  uint64_t inKernels = 0;
  for (const KernelProfile& kernel : profile.kernels) inKernels += kernel.total;
  if (inKernels != 0) text += ", " + formatTime(inKernels) + " in kernels";
  if (profile.processCount > 1) text += ", " + std::to_string(profile.processCount) + " processes";
  text += '\n';
  if (!profile.isWhole) text += "The counts are too low: the temporary folder had no room for all records.\n";
  text += kernelTable(profile) + commandTable(profile) + programTable(profile);
  for (const KernelProfile& kernel : profile.kernels) {
    if (kernel.variants.empty()) continue;
    text += '\n' + kernel.name + " (" + kernel.device + ", program " + std::to_string(kernel.program) + ")\n";
    if (kernel.edmaBytes != 0) text += "  moves " + std::to_string(kernel.edmaBytes) + " bytes by EDMA\n";
    text += formatVariants(kernel) + formatRemarks(kernel);
  }
  return text;
}

}  // namespace lockstep::profile
