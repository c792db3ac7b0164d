// NVIDIA's GPUs as devices, through the CUDA driver.
#pragma once

#include "core/device.hpp"

namespace lockstep {

struct CudaDevices {
  std::vector<Ref<Device>> devices;  ///< in the driver's order
  std::string reasonForNone;
};

/// Starts the driver at the first call. A GPU gets its context only when a queue or memory is made for it.
const CudaDevices& cudaDevices();

}  // namespace lockstep
