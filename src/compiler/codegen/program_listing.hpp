#pragma once

#include <string>

#include "protocol/messages.hpp"

namespace lockstep {

enum class Listing : bool { Ir, Assembly };

/// One module with all kernels of an executable, each tuned with nothing known about its launches. Throws BuildError.
std::string listProgram(const std::string& binary, const CpuTarget& cpu, Listing kind);
std::string listProgram(const std::string& binary, const GpuTarget& gpu, Listing kind);

}  // namespace lockstep
