// What a checker says about a kernel, reduced to what two checkers can agree on.
#pragma once

#include <set>
#include <string>

#include "differential/generator/scenario.hpp"

namespace lockstep::differential {

struct Finding {
  std::string kind;     ///< as in the JSON of `lockstep check`
  std::set<int> lines;  ///< of both accesses, for a race

  auto operator<=>(const Finding&) const = default;
};

using Findings = std::set<Finding>;

/// A message that is not understood becomes a finding of its own kind.
Findings oclgrindFindings(const std::string& messages);

/// The two must be equal, and empty if no fault was planted. A fault in a barrier causes others that depend on the
/// order of work-items, so there the two must only share a line of the first kind.
bool agree(Fault planted, const Findings& ours, const Findings& oracles);

std::string describe(const Findings& findings);

}  // namespace lockstep::differential
