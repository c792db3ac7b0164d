#include "tools/check/findings.hpp"

#include <algorithm>
#include <cstring>
#include <map>

#include "protocol/report_text.hpp"
#include "protocol/serialization.hpp"

namespace lockstep::tools {
namespace {

constexpr size_t kCountColumns = 8;

std::string firstLine(const std::string& text) {
  return text.substr(0, text.find('\n') + 1);
}

}  // namespace

size_t Findings::sites(Severity severity) const {
  return std::ranges::count(list, severity, [](const Finding& finding) { return finding.report.severity; });
}

Findings readFindings(const RecordFolder& folder, bool wasKilled) {
  Findings findings;
  std::map<std::string, size_t> indexByKey;
  findings.isWhole = folder.read([&](const Record& record) {
    int64_t count = 0;
    if (record.kind != kReportRecord || record.payload.size() < sizeof count) return;
    std::memcpy(&count, record.payload.data(), sizeof count);
    std::optional<Report> report = deserialize<Report>(record.payload.substr(sizeof count));
    // A forked child may release what its parent has made.
    if (!report || count <= 0 || (wasKilled && report->isAboutLeak)) return;
    const auto [place, isNew] = indexByKey.try_emplace(report->key, findings.list.size());
    if (isNew) findings.list.push_back({std::move(*report)});
    findings.list[place->second].count += count;
  });
  std::ranges::sort(findings.list, {}, [&](const Finding& finding) {
    return std::pair(finding.report.severity, indexByKey[finding.report.key]);
  });
  return findings;
}

std::string formatSummary(const Findings& findings) {
  std::string leaks;
  std::string sites;
  std::string held;
  for (const auto& [report, count] : findings.list) {
    if (report.severity == Severity::Note && report.object) {
      held += (held.empty() ? "" : ", ") + counted(count, report.object->role);
      continue;
    }
    if (report.isAboutLeak) leaks += formatReport(report);
    const std::string number = std::to_string(count);
    sites += std::string(kCountColumns - std::min(kCountColumns, number.size()), ' ') + number + " x " +
             firstLine(formatHeadline(report));
  }
  std::string text = leaks;
  if (!held.empty()) text += "lockstep: note: never released: " + held + '\n';
  if (!findings.isWhole) text += "lockstep: some reports are lost, as the temporary folder's disk is full\n";
  const size_t faults = findings.sites(Severity::Error);
  const size_t warnings = findings.sites(Severity::Warning);
  text += "lockstep check: " + (faults != 0 ? counted(faults, "fault") : "no faults");
  if (warnings != 0) text += ", " + counted(warnings, "warning");
  return text + '\n' + sites;
}

}  // namespace lockstep::tools
