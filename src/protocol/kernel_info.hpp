// What the frontend tells the runtime about a program. It is the same for every device.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/launch_block.hpp"

namespace lockstep {

/// What an argument's slot in the launch block holds.
enum class ArgKind : uint8_t {
  Value,            ///< the bytes given to clSetKernelArg
  GlobalPointer,    ///< a 64-bit device address
  ConstantPointer,  ///< a 64-bit device address
  LocalPointer,     ///< a 64-bit offset into the group's dynamic local memory
  Image,            ///< an ImageDescriptor
  Sampler,          ///< 32 bits, encoded as OpenCL C's CLK_* sampler constants
};

struct ArgInfo {
  ArgKind kind = ArgKind::Value;
  uint32_t offset = 0;  ///< of the slot in the launch block; a multiple of 4 and of the type's alignment
  uint32_t size = 0;    ///< of the slot, without padding
  std::string name;
  std::string typeName;
  uint32_t accessQualifier = 0;  ///< a CL_KERNEL_ARG_ACCESS_* value
  uint32_t typeQualifiers = 0;   ///< CL_KERNEL_ARG_TYPE_* bits
  uint32_t imageType = 0;        ///< a CL_MEM_OBJECT_IMAGE* value, for images
};

struct KernelInfo {
  std::string name;
  std::string attributes;  ///< the answer to CL_KERNEL_ATTRIBUTES
  std::vector<ArgInfo> args;
  uint32_t launchBlockSize = 0;                 ///< header and arguments; a multiple of 4
  std::array<uint32_t, 3> requiredGroupSize{};  ///< zeros unless the source has reqd_work_group_size
  uint64_t staticLocalBytes = 0;
  uint64_t privateBytes = 0;  ///< per work-item, before optimization
  bool needsUniformGroups = true;
  bool usesPrintf = false;
  uint32_t maxGroupSize = kMaxGroupSize;  ///< the most that its code allows; the device may allow less
  uint32_t requiredSubGroupSize = 0;      ///< zero unless the source has intel_reqd_sub_group_size
};

struct ProgramInfo {
  std::vector<KernelInfo> kernels;
  std::vector<std::string> printfFormats;  ///< a printf record names its format by index
  uint64_t globalVariableBytes = 0;        ///< program-scope variables in the global address space
  // These two take no arguments, and each runs once, as a single work-item.
  std::optional<KernelInfo> initializer;  ///< gives the variables, which start as zeros, their first values
  std::optional<KernelInfo> finalizer;    ///< calls their destructors
};

}  // namespace lockstep
