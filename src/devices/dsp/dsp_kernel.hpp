#pragma once

#include <memory>

#include "core/device_program.hpp"

namespace lockstep {

/// A kernel of the CPU engine whose work-groups go to the cores of a DspDevice.
std::unique_ptr<DeviceKernel> loadDspKernel(const DeviceDescription& device, const KernelSource& source);

}  // namespace lockstep
