#pragma once

#include <string>

#include "differential/generator/scenario.hpp"

namespace lockstep::differential {

/// Runs the kernel on the loader's first platform, and returns the bytes of its outputs one after the other.
std::string launch(const Scenario& scenario, const KernelText& kernel);

}  // namespace lockstep::differential
