#pragma once

#include "protocol/messages.hpp"

namespace lockstep {

/// The OpenCL C that the compiler and the built-in library implement for the CPU.
DeviceDialect cpuDialect();

/// The same for an NVIDIA GPU on which a work-group can have `maxLocalBytes` of local memory.
DeviceDialect gpuDialect(uint64_t maxLocalBytes);

}  // namespace lockstep
