// Runs a kernel under `lockstep check`, which needs a program to start: this one again, with --launch.
#pragma once

#include <string>

#include "differential/findings.hpp"
#include "differential/generator/scenario.hpp"
#include "support/environment.hpp"

namespace lockstep::differential {

/// Replaces this process. The kernel's outputs and the checker's report are left in the folder.
[[noreturn]] void becomeChecker(const Scenario& scenario, const KernelText& kernel,
                                const test::TemporaryFolder& folder);
/// The other side of that.
void launchFrom(const std::string& folder);

Findings checkerFindings(const test::TemporaryFolder& folder);

}  // namespace lockstep::differential
