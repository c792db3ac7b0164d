#pragma once

#include <functional>

#include "differential/generator/scenario.hpp"

namespace lockstep::differential {

/// Deletes statements for as long as the kernel still fails. A kernel that no longer builds must not count as failing.
Scenario shrink(Scenario scenario, const std::function<bool(const Scenario&)>& stillFails);

}  // namespace lockstep::differential
