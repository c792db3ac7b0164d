// What the processes of a checked run have reported, taken together.
#pragma once

#include "protocol/check_report.hpp"
#include "tools/observed_run.hpp"

namespace lockstep::tools {

struct Finding {
  Report report;  ///< of the first time
  uint64_t count = 0;
};

struct Findings {
  /// How many different ones there are of that severity.
  size_t sites(Severity severity) const;

  std::vector<Finding> list;  ///< errors, then warnings, then notes
  bool isWhole = true;        ///< false if a full disk has cost some
};

/// A program that `wasKilled` had no chance to give anything back, so its leaks are left out.
Findings readFindings(const RecordFolder& folder, bool wasKilled);

/// What is printed when the program has ended: the leaks, and a line for each site with its count.
std::string formatSummary(const Findings& findings);

std::string formatJson(const Findings& findings, const std::vector<std::string>& command, Ending ending);

}  // namespace lockstep::tools
