#pragma once

#include <cstdint>

#include "differential/generator/scope.hpp"

namespace lockstep::differential {

/// A kernel and its launch, whose results do not depend on the order in which work-items run, unless it has a fault.
Scenario generate(uint64_t seed, Dialect dialect, Fault fault = Fault::None);

}  // namespace lockstep::differential
