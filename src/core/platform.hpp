#pragma once

#include <vector>

#include "core/device.hpp"

namespace lockstep {

class Platform final : public ApiObject<cl_platform_id, ObjectKind::Platform, CL_INVALID_PLATFORM> {
 public:
  /// The only one. It is never destroyed.
  static Platform& instance();

  /// The root devices of a type or a mix of types. The first of all is the default device.
  std::vector<Ref<Device>> devices(cl_device_type type);

 private:
  Platform() = default;
};

/// The devices that `names` asks for, as in LOCKSTEP_DEVICES. Defined in devices/, which alone knows their kinds.
std::vector<Ref<Device>> createRootDevices(const std::vector<std::string>& names);

}  // namespace lockstep
