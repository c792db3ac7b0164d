#pragma once

#include "protocol/messages.hpp"

namespace lockstep {

/// The OpenCL C that the compiler and the built-in library implement for the CPU.
DeviceDialect cpuDialect();

}  // namespace lockstep
