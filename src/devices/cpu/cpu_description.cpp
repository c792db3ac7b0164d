#include <cstdlib>

#include "core/host_memory.hpp"
#include "core/machine.hpp"
#include "devices/cpu/cpu_device.hpp"
#include "protocol/cpu_variant.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {
namespace {

/// What Linux says of the first processor.
class CpuInfo {
 public:
  std::string field(const std::string& name, const char* ifMissing = "") const {
    const size_t colon = text_.find(": ", text_.find("\n" + name + "\t"));
    return colon != std::string::npos ? text_.substr(colon + 2, text_.find('\n', colon) - colon - 2) : ifMissing;
  }
  bool hasFlag(const std::string& flag) const {
    return (" " + field("flags") + " ").find(" " + flag + " ") != std::string::npos;
  }

 private:
  std::string text_ = readSystemFile("/proc/cpuinfo");
};

/// The vendor's number on the PCI bus.
cl_uint vendorId(const std::string& vendor) {
  if (vendor == "GenuineIntel") return 0x8086;
  if (vendor == "AuthenticAMD") return 0x1022;
  if (vendor == "HygonGenuine") return 0x1D94;
  return 0;
}

cl_uint clockMegahertz(const CpuInfo& cpu) {
  const std::string kilohertz = readSystemFile("/sys/devices/system/cpu/cpu0/cpufreq/cpuinfo_max_freq");
  if (!kilohertz.empty()) return std::strtoul(kilohertz.c_str(), nullptr, 10) / 1000;
  return std::strtoul(cpu.field("cpu MHz").c_str(), nullptr, 10);
}

cl_uint vectorBytes(const CpuInfo& cpu) {
  if (cpu.hasFlag("avx512f")) return 64;
  return cpu.hasFlag("avx2") ? 32 : 16;
}

}  // namespace

DeviceDescription describeCpu() {
  const CpuInfo cpu;
  const std::string vendor = cpu.field("vendor_id", "Unknown");
  const std::string name = cpu.field("model name", "CPU");
  const cl_bool hasVnni = cpu.hasFlag("avx512_vnni") || cpu.hasFlag("avx_vnni");
  const DeviceDescription description{
      .type = CL_DEVICE_TYPE_CPU,
      .name = name,
      .vendor = vendor,
      .vendorId = vendorId(vendor),
      .uuid = uuidFromName(vendor + ' ' + name),
      .computeUnits = static_cast<cl_uint>(machineLimits().processors),
      .clockMegahertz = clockMegahertz(cpu),
      .nativeVectorBytes = vectorBytes(cpu),
      .dotProducts = {.signed_accelerated = hasVnni,
                      .unsigned_accelerated = hasVnni,
                      .mixed_signedness_accelerated = hasVnni,
                      .accumulating_saturating_mixed_signedness_accelerated = hasVnni},
      .globalMemoryBytes = hostMemoryBudget(),
      .maxAllocationBytes = hostMemoryBudget() / 16 * 15,  // leaves room for the other objects
      .cacheBytes = lastLevelCacheBytes(),
      .cacheLineBytes = 64,
      .localMemoryType = CL_GLOBAL,
      .maxGroupSize = kMaxGroupSize,
      .maxGroupDepth = kMaxGroupSize,
      .subGroupSize = kCpuSubGroupSize,
      .svmCapabilities = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER | CL_DEVICE_SVM_FINE_GRAIN_BUFFER | CL_DEVICE_SVM_ATOMICS,
      .sharesHostMemory = true,
      .runsNativeKernels = true,
      .partitions = true,
  };
  return completeDescription(description, cpuDialect());
}

}  // namespace lockstep
