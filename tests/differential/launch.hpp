#pragma once

#include <string>

#include "differential/generator/scenario.hpp"

namespace lockstep::differential {

/// Runs the kernel on the loader's first platform, and returns the bytes of its outputs one after the other.
/// With a `clang` command, the platform gets the SPIR-V that it makes.
std::string launch(const Scenario& scenario, const KernelText& kernel, const std::string& clang = "");

}  // namespace lockstep::differential
