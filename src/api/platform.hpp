// What the calls on platforms, devices and contexts share.
#pragma once

#include <string>

#include "api/info_writer.hpp"
#include "core/platform.hpp"

namespace lockstep {

inline constexpr const char* kProfile = "FULL_PROFILE";

/// The answer to CL_PLATFORM_VERSION or CL_DEVICE_VERSION.
std::string versionText(cl_version version);

/// A null platform stands for ours.
void checkPlatform(cl_platform_id platform);

/// The platform's devices of a type, of which there is at least one.
std::vector<Ref<Device>> findDevices(cl_device_type type);

std::vector<cl_device_id> handlesOf(const std::vector<Ref<Device>>& devices);

/// The names, separated by spaces.
std::string joinNames(std::span<const cl_name_version> list);

}  // namespace lockstep
