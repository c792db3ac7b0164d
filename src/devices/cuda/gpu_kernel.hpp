#pragma once

#include "core/device_program.hpp"
#include "devices/cuda/gpu.hpp"

namespace lockstep::cuda {

/// The driver's limit on a block's size along z.
inline constexpr uint64_t kMaxBlockDepth = 64;

std::unique_ptr<DeviceKernel> makeGpuKernel(Gpu& gpu, const KernelSource& source);

}  // namespace lockstep::cuda
