#pragma once

#include <vector>

#include "core/device.hpp"

namespace lockstep {

class Platform final : public ApiObject<cl_platform_id, ObjectKind::Platform, CL_INVALID_PLATFORM> {
 public:
  /// The only one. It is never destroyed.
  static Platform& instance();

 private:
  Platform() = default;
};

// These are defined in devices/, which alone knows their kinds. Nothing is started before it is asked for.

/// The root devices of a type or a mix of types. The first of all is the default device.
std::vector<Ref<Device>> rootDevices(cl_device_type type);

/// Whether LOCKSTEP_DEVICES names one.
bool selectsDsp();

/// Null if there is one.
const char* reasonForNoGpu();

}  // namespace lockstep
