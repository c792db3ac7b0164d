// The kinds of device, by their names in LOCKSTEP_DEVICES.
#include <algorithm>
#include <cstdio>

#include "core/platform.hpp"
#include "devices/cpu/cpu_device.hpp"

namespace lockstep {
namespace {

Ref<Device> createDevice(const std::string& name) {
  if (name == "cpu") return make<CpuDevice>(describeCpu());
  if (name == "cpu-as-gpu") {
    DeviceDescription description = describeCpu();
    description.type = CL_DEVICE_TYPE_GPU;
    return make<CpuDevice>(std::move(description));
  }
  // Always printed: the application would only say that it has found no device.
  std::fprintf(stderr, "lockstep: LOCKSTEP_DEVICES names '%s', but the devices are cpu and cpu-as-gpu\n", name.c_str());
  return nullptr;
}

}  // namespace

std::vector<Ref<Device>> createRootDevices(const std::vector<std::string>& names) {
  if (names.empty()) return {createDevice("cpu")};
  std::vector<Ref<Device>> devices;
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) != name) continue;
    if (Ref<Device> device = createDevice(*name)) devices.push_back(std::move(device));
  }
  return devices;
}

}  // namespace lockstep
