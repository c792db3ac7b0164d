#include "core/platform.hpp"

#include "core/options.hpp"

namespace lockstep {

Platform& Platform::instance() {
  static Platform& platform = *new Platform;
  return platform;
}

std::vector<Ref<Device>> Platform::devices(cl_device_type type) {
  // Not before they are asked for: the loader opens every platform, also for applications that use another.
  static const auto& roots = *new std::vector(createRootDevices(options().devices));
  std::vector<Ref<Device>> matching;
  for (const Ref<Device>& device : roots) {
    const cl_device_type asDefault = device == roots.front() ? CL_DEVICE_TYPE_DEFAULT : 0;
    if (((device->description().type | asDefault) & type) != 0) matching.push_back(device);
  }
  return matching;
}

}  // namespace lockstep
