#pragma once

#include <cstdint>

#include "core/opencl.hpp"

namespace lockstep {

inline constexpr cl_version kOpenCl30 = CL_MAKE_VERSION(3, 0, 0);
inline constexpr cl_version kOpenCl31 = CL_MAKE_VERSION(3, 1, 0);

/// The newest that this install can serve. OpenCL 3.1 requires SPIR-V, whose translator may be missing.
cl_version platformVersion();

/// A dialect's version, as __OPENCL_VERSION__ has it, lowered to the platform's.
uint32_t servedVersion(uint32_t dialectVersion);

}  // namespace lockstep
