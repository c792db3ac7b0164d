#pragma once

#include "protocol/messages.hpp"

namespace lockstep {

/// The OpenCL C that the compiler and the built-in library implement for the CPU.
DeviceDialect cpuDialect();

/// The same for an NVIDIA GPU on which a work-group can have `maxLocalBytes` of local memory.
DeviceDialect gpuDialect(uint64_t maxLocalBytes);

/// A chip has at most this many DSP cores, numbered from 0.
inline constexpr uint32_t kMaxDspCores = 8;

/// TI's OpenCL C 1.2, for a chip with `maxLocalBytes` of local memory in each core.
DeviceDialect dspDialect(uint64_t maxLocalBytes);

}  // namespace lockstep
