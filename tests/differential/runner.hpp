// Runs a scenario in a process of its own, so that a crash or a hang is a result like any other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "differential/findings.hpp"
#include "differential/generator/scenario.hpp"

namespace lockstep::differential {

/// One way to run a kernel.
struct Target {
  std::string codegen;   ///< the value of LOCKSTEP_CODEGEN
  std::string library;   ///< another platform's ICD library, or empty for this build
  bool checked = false;  ///< under `lockstep check`
  std::string spirv;     ///< a Clang command whose SPIR-V is run, or empty for the source

  bool operator==(const Target&) const = default;
};

struct Failure {
  Target target;
  std::string kind;  ///< stays the same while a kernel that fails for one reason is shrunk
  std::string detail;
};

/// The first target that fails to run, or whose outputs differ from those of the first in the list.
std::optional<Failure> findFailure(const Scenario& scenario, const std::vector<Target>& targets);

/// Fails if the checker does not find what Oclgrind finds, which is left in `expected`.
std::optional<Failure> findDisagreement(const Scenario& scenario, const Target& oclgrind, const Target& checker,
                                        Findings& expected);

}  // namespace lockstep::differential
