// The kinds of device, by their names in LOCKSTEP_DEVICES.
#include <algorithm>
#include <cstdio>
#include <list>
#include <mutex>

#include "core/options.hpp"
#include "core/platform.hpp"
#include "core/process.hpp"
#include "devices/cpu/cpu_device.hpp"
#include "devices/cuda/cuda_device.hpp"
#include "devices/dsp/dsp_device.hpp"
#include "protocol/check_report.hpp"

namespace lockstep {
namespace {

using Devices = std::vector<Ref<Device>>;

bool namesGpus(const std::string& name) {
  return name == "gpu" || name.starts_with("gpu:");
}

bool namesDsp(const std::string& name) {
  return name == "dsp" || name.starts_with("dsp:");
}

/// Always printed: the application would only say that it has found no device.
Devices complain(const std::string& name, const std::string& reason) {
  std::fprintf(stderr, "lockstep: LOCKSTEP_DEVICES names '%s', but %s\n", name.c_str(), reason.c_str());
  return {};
}

Devices findGpus(const std::string& name) {
  if (options().kernelChecks != 0) return complain(name, kCheckedOnHostOnly);
  const CudaDevices& gpus = cudaDevices();
  if (gpus.devices.empty() && !options().devices.empty()) return complain(name, gpus.reasonForNone);
  if (name == "gpu") return gpus.devices;
  for (size_t i = 0; i < gpus.devices.size(); ++i) {
    if (name == "gpu:" + std::to_string(i)) return {gpus.devices[i]};
  }
  return complain(name, "the last one is gpu:" + std::to_string(gpus.devices.size() - 1));
}

Devices findDsp(const std::string& name) {
  try {
    return {DspDevice::create(name == "dsp" ? kDefaultChip : std::string_view(name).substr(name.find(':') + 1))};
  } catch (const Error& error) {
    return complain(name, error.what());
  }
}

Devices createDevices(const std::string& name) {
  if (namesGpus(name)) return findGpus(name);
  if (namesDsp(name)) return findDsp(name);
  if (name == "cpu") return {make<CpuDevice>(describeCpu())};
  if (name == "cpu-as-gpu") {
    DeviceDescription description = describeCpu();
    description.type = CL_DEVICE_TYPE_GPU;
    return {make<CpuDevice>(std::move(description))};
  }
  return complain(name, "the devices are cpu, gpu, gpu:NUMBER, cpu-as-gpu, dsp and dsp:CHIP");
}

/// One name of the list, and its devices once they have been asked for.
struct Selection {
  const Devices& devices() {
    std::call_once(isCreated, [&] { created = createDevices(name); });
    return created;
  }

  std::string name;
  std::once_flag isCreated;
  Devices created;
};

/// A forked child chooses anew, as it cannot use its parent's GPUs.
std::list<Selection>& selections() {
  struct Selections {
    Selections() {
      std::vector<std::string> names = options().devices;
      if (names.empty() && options().kernelChecks != 0) names = {"cpu", "cpu-as-gpu"};
      if (names.empty()) names = {"gpu", "cpu"};
      if (selectsDsp() && tiOptions().cpuDeviceEnable) names.emplace_back("cpu");
      for (const std::string& name : names) {
        if (std::ranges::count(list, name, &Selection::name) == 0) list.emplace_back().name = name;
      }
    }
    std::list<Selection> list;
  };
  return perProcess<Selections>().list;
}

}  // namespace

Devices rootDevices(cl_device_type type) {
  Devices matching;
  cl_device_type asDefault = CL_DEVICE_TYPE_DEFAULT;
  for (Selection& selection : selections()) {
    // Starting CUDA takes long.
    if (namesGpus(selection.name) && (type & (CL_DEVICE_TYPE_GPU | asDefault)) == 0) continue;
    for (const Ref<Device>& device : selection.devices()) {
      const cl_device_type types = device->description().type | std::exchange(asDefault, 0);
      if ((types & type) != 0 && std::ranges::count(matching, device) == 0) matching.push_back(device);
    }
  }
  return matching;
}

bool selectsDsp() {
  return std::ranges::any_of(options().devices, namesDsp);
}

const char* reasonForNoGpu() {
  if (!rootDevices(CL_DEVICE_TYPE_GPU).empty()) return nullptr;
  const bool isWanted = std::ranges::any_of(selections(), namesGpus, &Selection::name);
  return isWanted && cudaDevices().devices.empty() ? cudaDevices().reasonForNone.c_str()
                                                   : "LOCKSTEP_DEVICES selects none";
}

}  // namespace lockstep
