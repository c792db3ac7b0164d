#include "differential/findings.hpp"

#include <algorithm>
#include <sstream>
#include <string_view>
#include <utility>
#include <vector>

namespace lockstep::differential {

namespace {

constexpr const char* kRace = "data-race";
constexpr const char* kDivergence = "divergent-barrier";

/// A part of Oclgrind's headline, and the kind that it stands for. The first match counts.
constexpr std::pair<std::string_view, const char*> kHeadlines[] = {
    {"read-only buffer", "read-only"},
    {"Invalid read of size", "out-of-bounds"},
    {"Invalid write of size", "out-of-bounds"},
    {"exceeds static array size", "out-of-bounds"},
    {"not aligned", "misaligned"},
    {"data race", kRace},
    {"divergence detected", kDivergence},
    {"Controlflow depends on uninitialized", "unwritten-read"},
    // It says this of legal kernels too.
    {"Uninitialized ", ""},
    {"suppressing further errors", ""},
};

std::string kindOfHeadline(const std::string& headline) {
  for (const auto& [part, kind] : kHeadlines) {
    if (headline.find(part) != std::string::npos) return kind;
  }
  return headline;
}

std::set<int> linesOf(const Findings& findings, const std::string& kind) {
  std::set<int> lines;
  for (const Finding& finding : findings) {
    if (finding.kind == kind) lines.insert(finding.lines.begin(), finding.lines.end());
  }
  return lines;
}

bool overlap(const std::set<int>& some, const std::set<int>& others) {
  return some == others || std::ranges::any_of(some, [&](int line) { return others.contains(line); });
}

}  // namespace

Findings oclgrindFindings(const std::string& messages) {
  constexpr std::string_view kPlace = "\tAt line ";
  std::vector<Finding> all;
  std::istringstream stream(messages);
  for (std::string text; std::getline(stream, text);) {
    if (!text.empty() && text[0] != '\t') all.push_back({kindOfHeadline(text)});
    if (text.starts_with(kPlace)) all.back().lines.insert(std::stoi(text.substr(kPlace.size())));
  }
  std::erase_if(all, [](const Finding& finding) { return finding.kind.empty(); });
  return {all.begin(), all.end()};
}

bool agree(Fault planted, const Findings& ours, const Findings& oracles) {
  if (planted == Fault::None || oracles.empty()) return ours.empty() && oracles.empty();
  if (planted != Fault::DroppedBarrier && planted != Fault::DivergentBarrier) return ours == oracles;
  const char* kind = planted == Fault::DroppedBarrier ? kRace : kDivergence;
  return overlap(linesOf(ours, kind), linesOf(oracles, kind));
}

std::string describe(const Findings& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += (text.empty() ? "" : ", ") + finding.kind + " at";
    for (const int line : finding.lines) text += ' ' + std::to_string(line);
  }
  return text.empty() ? "nothing" : text;
}

}  // namespace lockstep::differential
