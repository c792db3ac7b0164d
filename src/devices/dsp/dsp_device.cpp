#include "devices/dsp/dsp_device.hpp"

#include <algorithm>
#include <cctype>

#include "core/host_memory.hpp"
#include "core/options.hpp"
#include "devices/dsp/dsp_kernel.hpp"
#include "protocol/cpu_variant.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {
namespace {

/// Programs size their data by these, and often in an `int`.
constexpr uint64_t kGlobalMemoryBytes = uint64_t{1536} << 20;
constexpr uint64_t kMaxAllocationBytes = uint64_t{1} << 30;

static_assert(std::ranges::max(kChipModels, {}, &ChipModel::cores).cores <= kMaxDspCores);

const ChipModel& findChip(std::string_view key) {
  std::string keys;
  for (const ChipModel& chip : kChipModels) {
    if (std::ranges::equal(key, chip.key, {}, [](unsigned char letter) { return std::tolower(letter); })) return chip;
    keys.append(keys.empty() ? "" : ", ").append(chip.key);
  }
  fail(CL_DEVICE_NOT_FOUND, "the chips are ", keys);
}

CoreRange chooseCores(const ChipModel& chip) {
  const std::vector<std::string>& list = tiOptions().computeUnitList;
  if (list.empty()) return {0, chip.cores};
  CoreRange cores;
  for (uint32_t core = 0; core < chip.cores && cores.count < list.size(); ++core) {
    if (std::ranges::count(list, std::to_string(core)) == 0) {
      if (cores.count != 0) break;
    } else if (cores.count++ == 0) {
      cores.first = core;
    }
  }
  require(cores.count == list.size(), CL_DEVICE_NOT_FOUND,
          "TI_OCL_COMPUTE_UNIT_LIST is not a list of consecutive cores from 0 to ", chip.cores - 1);
  return cores;
}

uint64_t capped(uint64_t value, uint64_t limit) {
  return limit != 0 ? std::min(value, limit) : value;
}

DeviceDescription describeDsp(const ChipModel& chip, uint32_t cores) {
  const TiOptions& ti = tiOptions();
  DeviceDialect advertised = dspDialect(chip.localBytes);
  if (!ti.enableFp64) {
    std::erase(advertised.extensions, "cl_khr_fp64");
    std::erase(advertised.features, "__opencl_c_fp64");
  }
  const uint64_t globalBytes = std::min<uint64_t>(kGlobalMemoryBytes, hostMemoryBudget());
  const uint64_t groupSize = capped(kMaxDspGroupSize, ti.workGroupSizeLimit);
  DeviceDescription description = completeDescription(
      {
          .type = CL_DEVICE_TYPE_ACCELERATOR,
          .name = "TI Multicore C66 DSP (" + std::string(chip.name) + ", source-level emulation)",
          .vendor = "Lockstep",
          .computeUnits = cores,
          .clockMegahertz = chip.megahertz,
          .nativeVectorBytes = 8,
          .globalMemoryBytes = globalBytes,
          .maxAllocationBytes = capped(std::min(kMaxAllocationBytes, globalBytes / 3 * 2), ti.allocationLimit),
          .onChipMemoryBytes = chip.msmcBytes,
          .cacheBytes = CoreMemory::kDefaultL2CacheBytes,
          .cacheLineBytes = 128,
          .localMemoryType = CL_LOCAL,
          .maxGroupSize = groupSize,
          .maxGroupDepth = groupSize,
          .subGroupSize = kCpuSubGroupSize,
          .queueProperties = kHostQueueProperties | CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI,
          .prints = true,
          .sharesHostMemory = true,
          .partitions = true,
      },
      advertised);
  description.maxConstantBufferBytes = 1 << 20;
  description.maxConstantArguments = 8;
  description.maxParameterBytes = 1024;
  return description;
}

}  // namespace

Ref<Device> DspDevice::create(std::string_view chipKey) {
  const ChipModel& model = findChip(chipKey);
  return make<DspDevice>(model, chooseCores(model));
}

DspDevice::DspDevice(const ChipModel& model, CoreRange cores)
    : CpuDevice(describeDsp(model, cores.count)), chip_(std::make_shared<Chip>(model, cores)), cores_(cores) {}

DspDevice::DspDevice(const DspDevice& parent, CoreRange cores, Partition partition)
    : CpuDevice(std::move(partition)), chip_(parent.chip_), cores_(cores) {}

DeviceDialect DspDevice::dialect() const {
  return dspDialect(chip_->model.localBytes);
}

std::unique_ptr<DeviceKernel> DspDevice::loadKernel(const KernelSource& source) {
  return loadDspKernel(description(), source);
}

Ref<Device> DspDevice::createSubDevice(Partition partition) {
  const CoreRange cores{cores_.first + partition.firstUnit, partition.computeUnits};
  return make<DspDevice>(*this, cores, std::move(partition));
}

}  // namespace lockstep
