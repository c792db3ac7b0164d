// The SPIR-V that a device takes. It follows from the device's OpenCL C, and from the translator that is found.
#pragma once

#include <vector>

#include "core/device.hpp"

namespace lockstep {

/// Adds the OpenCL extensions for SPIR-V, if there is a translator.
void addSpirvExtensions(std::vector<std::string>& extensions);

bool takesSpirv(const DeviceDescription& device);

struct SpirvSupport {
  std::vector<cl_name_version> versions;
  // The names last as long as the process, as the standard requires.
  std::vector<const char*> instructionSets;
  std::vector<const char*> extensions;
  std::vector<cl_uint> capabilities;
};

/// Empty unless the device takesSpirv.
SpirvSupport spirvSupportOf(const DeviceDescription& device);

}  // namespace lockstep
