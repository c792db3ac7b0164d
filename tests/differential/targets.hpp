// Which variants of a kernel one seed compares.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "differential/runner.hpp"

namespace lockstep::differential {

/// A gang of one, then `count` other variants for the same instruction set, which is one that this host can run.
std::vector<Target> chooseTargets(uint64_t seed, const Scenario& scenario, int count);

/// A gang of one for the instruction set that `codegen` names, if it names one.
Target gangOfOneFor(const std::string& codegen);

}  // namespace lockstep::differential
