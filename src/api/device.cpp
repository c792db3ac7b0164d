// Sub-devices and timers.
#include "core/device.hpp"
#include "api/checks.hpp"
#include "api/entry.hpp"
#include "core/process.hpp"

namespace lockstep {
namespace {

using Property = cl_device_partition_property;

struct PartitionPlan {
  std::vector<cl_uint> computeUnits;  ///< of each sub-device
  std::vector<Property> properties;
};

PartitionPlan planEqualParts(cl_uint units, const Property* properties) {
  const Property each = properties[1];
  require(each > 0 && properties[2] == 0, CL_INVALID_VALUE, "an equal partition takes one positive number");
  require(each <= units, CL_INVALID_DEVICE_PARTITION_COUNT, "the device has only ", units, " compute units");
  require(each < units, CL_DEVICE_PARTITION_FAILED, "one part would be the whole device");
  return {std::vector<cl_uint>(units / each, each), {properties, properties + 3}};
}

PartitionPlan planCountedParts(cl_uint units, const Property* properties) {
  PartitionPlan plan;
  Property unitsLeft = units;
  const Property* count = properties + 1;
  for (; *count != CL_DEVICE_PARTITION_BY_COUNTS_LIST_END; ++count) {
    require(*count > 0 && *count <= unitsLeft, CL_INVALID_DEVICE_PARTITION_COUNT,
            "the counts must be positive and add up to at most ", units, " compute units");
    unitsLeft -= *count;
    plan.computeUnits.push_back(*count);
  }
  require(!plan.computeUnits.empty(), CL_INVALID_DEVICE_PARTITION_COUNT, "the list of counts is empty");
  plan.properties.assign(properties, count + 1);
  plan.properties.push_back(0);
  return plan;
}

PartitionPlan planPartition(const Device& device, const Property* properties) {
  require(properties != nullptr, CL_INVALID_VALUE, "the partition properties are null");
  require(device.maxSubDevices() != 0, CL_INVALID_VALUE, "the device cannot be partitioned");
  switch (properties[0]) {
    case CL_DEVICE_PARTITION_EQUALLY: return planEqualParts(device.description().computeUnits, properties);
    case CL_DEVICE_PARTITION_BY_COUNTS: return planCountedParts(device.description().computeUnits, properties);
    default: fail(CL_INVALID_VALUE, "the device is partitioned equally or by counts, not by ", properties[0]);
  }
}

bool isRootDevice(cl_device_id handle) {
  const Device* device = tryUnwrap<Device>(handle);
  return device != nullptr && device->parent() == nullptr;
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_int clCreateSubDevices(cl_device_id handle, const cl_device_partition_property* properties, cl_uint capacity,
                          cl_device_id* devices, cl_uint* count) {
  return api::call(handle, [&] {
    Device& parent = unwrap<Device>(handle);
    const PartitionPlan plan = planPartition(parent, properties);
    const size_t parts = plan.computeUnits.size();
    require(devices == nullptr || capacity >= parts, CL_INVALID_VALUE, "there is no room for ", parts, " sub-devices");
    for (cl_uint i = 0, firstUnit = 0; devices != nullptr && i < parts; firstUnit += plan.computeUnits[i++]) {
      devices[i] = handOut(parent.createSubDevice({parent, firstUnit, plan.computeUnits[i], plan.properties}));
    }
    if (count != nullptr) *count = parts;
  });
}

cl_int clRetainDevice(cl_device_id device) {
  return isRootDevice(device) ? CL_SUCCESS : api::retain<Device>(device);
}

cl_int clReleaseDevice(cl_device_id device) {
  return isRootDevice(device) ? CL_SUCCESS : api::release<Device>(device);
}

cl_int clGetDeviceAndHostTimer(cl_device_id device, cl_ulong* deviceTime, cl_ulong* hostTime) {
  return api::call(device, [&] {
    unwrap<Device>(device);
    require(deviceTime != nullptr && hostTime != nullptr, CL_INVALID_VALUE, "a pointer for a time is null");
    *deviceTime = *hostTime = nowNanoseconds();
  });
}

cl_int clGetHostTimer(cl_device_id device, cl_ulong* hostTime) {
  return api::call(device, [&] {
    unwrap<Device>(device);
    require(hostTime != nullptr, CL_INVALID_VALUE, "the pointer for the time is null");
    *hostTime = nowNanoseconds();
  });
}
