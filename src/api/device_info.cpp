#include <algorithm>

#include "api/entry.hpp"
#include "api/platform.hpp"
#include "core/options.hpp"
#include "core/spirv_support.hpp"
#include "protocol/messages.hpp"

namespace lockstep {
namespace {

// The queries and bits of cl_ext_float_atomics, which older headers lack.
constexpr cl_device_info kSingleAtomicsQuery = 0x4231;
constexpr cl_device_info kDoubleAtomicsQuery = 0x4232;
constexpr cl_device_info kHalfAtomicsQuery = 0x4233;
constexpr cl_bitfield kGlobalAddAndMinMax = 0b110;
constexpr cl_bitfield kLocalAddAndMinMax = kGlobalAddAndMinMax << 16;
constexpr cl_bitfield kLoadsAndStores = 1 | 1 << 16;

constexpr cl_device_fp_config kFullIeee =
    CL_FP_DENORM | CL_FP_INF_NAN | CL_FP_ROUND_TO_NEAREST | CL_FP_ROUND_TO_ZERO | CL_FP_ROUND_TO_INF | CL_FP_FMA;

bool hasHalf(const DeviceDescription& device) {
  return device.hasExtension("cl_khr_fp16");
}

cl_device_atomic_capabilities atomicsAcrossItems(const DeviceDescription& device) {
  const auto given = [&](const char* feature, cl_bitfield bit) { return device.hasFeature(feature) ? bit : 0; };
  return CL_DEVICE_ATOMIC_ORDER_RELAXED | CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP |
         given("__opencl_c_atomic_order_acq_rel", CL_DEVICE_ATOMIC_ORDER_ACQ_REL) |
         given("__opencl_c_atomic_order_seq_cst", CL_DEVICE_ATOMIC_ORDER_SEQ_CST) |
         given("__opencl_c_atomic_scope_device", CL_DEVICE_ATOMIC_SCOPE_DEVICE) |
         given("__opencl_c_atomic_scope_all_devices", CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES);
}

constexpr std::array<cl_name_version, 5> kLanguageVersions{{
    {CL_MAKE_VERSION(1, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 1, 0), "OpenCL C"},
    {CL_MAKE_VERSION(1, 2, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 0, 0), "OpenCL C"},
    {CL_MAKE_VERSION(3, 1, 0), "OpenCL C"},
}};

/// OpenCL C 3.1 needs no SPIR-V, and so is there even if the device reports 3.0 for lack of that.
std::span<const cl_name_version> languageVersions(const DeviceDescription& device) {
  const bool hasLatest = device.hasExtension("cl_khr_extended_bit_ops");
  return std::span(kLanguageVersions).first(kLanguageVersions.size() - (hasLatest ? 0 : 1));
}

// Each of these answers the queries on one subject, and passes the others on to the one above it.

void describeAbsentFeatures(cl_device_info name, InfoWriter out) {
  switch (name) {
    case CL_DEVICE_PIPE_SUPPORT: return out.value<cl_bool>(CL_FALSE);
    case CL_DEVICE_MAX_PIPE_ARGS:
    case CL_DEVICE_PIPE_MAX_ACTIVE_RESERVATIONS:
    case CL_DEVICE_PIPE_MAX_PACKET_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE:
    case CL_DEVICE_QUEUE_ON_DEVICE_MAX_SIZE:
    case CL_DEVICE_MAX_ON_DEVICE_QUEUES:
    case CL_DEVICE_MAX_ON_DEVICE_EVENTS: return out.value<cl_uint>(0);
    case CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES:
    case CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: return out.value<cl_bitfield>(0);
    case CL_DEVICE_BUILT_IN_KERNELS: return out.string("");
    case CL_DEVICE_BUILT_IN_KERNELS_WITH_VERSION: return out.array<cl_name_version>({});
    default: fail(CL_INVALID_VALUE, "unknown device query ", name);
  }
}

std::string joinVersions(std::span<const cl_name_version> languages) {
  std::string text;
  for (const auto& [version, name] : languages) {
    text += (text.empty() ? "" : " ") + std::string(name) + '_' + std::to_string(CL_VERSION_MAJOR(version)) + '.' +
            std::to_string(CL_VERSION_MINOR(version));
  }
  return text;
}

void describeSpirv(const DeviceDescription& device, cl_device_info name, InfoWriter out) {
  switch (name) {
    case CL_DEVICE_IL_VERSION: return out.string(joinVersions(spirvSupportOf(device).versions));
    case CL_DEVICE_ILS_WITH_VERSION: return out.array<cl_name_version>(spirvSupportOf(device).versions);
    case CL_DEVICE_SPIRV_EXTENDED_INSTRUCTION_SETS:
      return out.array<const char*>(spirvSupportOf(device).instructionSets);
    case CL_DEVICE_SPIRV_EXTENSIONS: return out.array<const char*>(spirvSupportOf(device).extensions);
    case CL_DEVICE_SPIRV_CAPABILITIES: return out.array<cl_uint>(spirvSupportOf(device).capabilities);
    default: return describeAbsentFeatures(name, out);
  }
}

void describeImages(const DeviceDescription& device, cl_device_info name, InfoWriter out) {
  const bool hasImages = device.maxImageSize2d != 0;
  switch (name) {
    case CL_DEVICE_IMAGE_SUPPORT: return out.value<cl_bool>(hasImages);
    case CL_DEVICE_MAX_READ_IMAGE_ARGS:
    case CL_DEVICE_MAX_WRITE_IMAGE_ARGS:
    case CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS: return out.value<cl_uint>(hasImages ? 128 : 0);
    case CL_DEVICE_MAX_SAMPLERS: return out.value<cl_uint>(hasImages ? 32 : 0);
    case CL_DEVICE_IMAGE2D_MAX_WIDTH:
    case CL_DEVICE_IMAGE2D_MAX_HEIGHT: return out.value<size_t>(device.maxImageSize2d);
    case CL_DEVICE_IMAGE3D_MAX_WIDTH:
    case CL_DEVICE_IMAGE3D_MAX_HEIGHT:
    case CL_DEVICE_IMAGE3D_MAX_DEPTH: return out.value<size_t>(device.maxImageSize3d);
    case CL_DEVICE_IMAGE_MAX_BUFFER_SIZE: return out.value<size_t>(device.maxImageBufferSize);
    case CL_DEVICE_IMAGE_MAX_ARRAY_SIZE: return out.value<size_t>(device.maxImageArraySize);
    case CL_DEVICE_IMAGE_PITCH_ALIGNMENT:
    case CL_DEVICE_IMAGE_BASE_ADDRESS_ALIGNMENT: return out.value<cl_uint>(hasImages ? 1 : 0);
    default: return describeSpirv(device, name, out);
  }
}

void describeMemory(const DeviceDescription& device, cl_device_info name, InfoWriter out) {
  switch (name) {
    case CL_DEVICE_ADDRESS_BITS: return out.value<cl_uint>(64);
    case CL_DEVICE_ENDIAN_LITTLE: return out.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_HOST_UNIFIED_MEMORY: return out.value<cl_bool>(device.sharesHostMemory);
    case CL_DEVICE_ERROR_CORRECTION_SUPPORT: return out.value<cl_bool>(device.correctsErrors);
    case CL_DEVICE_GLOBAL_MEM_SIZE: return out.value<cl_ulong>(device.globalMemoryBytes);
    case CL_DEVICE_MAX_MEM_ALLOC_SIZE: return out.value<cl_ulong>(device.maxAllocationBytes);
    case CL_DEVICE_MEM_BASE_ADDR_ALIGN: return out.value<cl_uint>(kMaxTypeAlignment * 8);
    case CL_DEVICE_MIN_DATA_TYPE_ALIGN_SIZE: return out.value<cl_uint>(kMaxTypeAlignment);
    case CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: return out.value<cl_device_mem_cache_type>(CL_READ_WRITE_CACHE);
    case CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE: return out.value<cl_uint>(device.cacheLineBytes);
    case CL_DEVICE_GLOBAL_MEM_CACHE_SIZE: return out.value<cl_ulong>(device.cacheBytes);
    case CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE: return out.value<cl_ulong>(device.maxConstantBufferBytes);
    case CL_DEVICE_MAX_CONSTANT_ARGS: return out.value<cl_uint>(device.maxConstantArguments);
    case CL_DEVICE_LOCAL_MEM_TYPE: return out.value<cl_device_local_mem_type>(device.localMemoryType);
    case CL_DEVICE_LOCAL_MEM_SIZE: return out.value<cl_ulong>(device.localMemoryBytes);
    case CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE:
    case CL_DEVICE_GLOBAL_VARIABLE_PREFERRED_TOTAL_SIZE: return out.value<size_t>(device.maxGlobalVariableBytes);
    case CL_DEVICE_SVM_CAPABILITIES: return out.value<cl_device_svm_capabilities>(device.svmCapabilities);
    case CL_DEVICE_PREFERRED_PLATFORM_ATOMIC_ALIGNMENT:
    case CL_DEVICE_PREFERRED_GLOBAL_ATOMIC_ALIGNMENT: return out.value<cl_uint>(device.cacheLineBytes);
    case CL_DEVICE_PREFERRED_LOCAL_ATOMIC_ALIGNMENT: return out.value<cl_uint>(0);
    default: return describeImages(device, name, out);
  }
}

void describeExtensions(const DeviceDescription& device, cl_device_info name, InfoWriter out) {
  const auto ifHas = [&](const char* extension) {
    require(device.hasExtension(extension), CL_INVALID_VALUE, "device query ", name, " needs ", extension);
    return out;
  };
  constexpr const char* kUuids = "cl_khr_device_uuid";
  constexpr const char* kDotProducts = "cl_khr_integer_dot_product";
  switch (name) {
    case CL_DEVICE_UUID_KHR: return ifHas(kUuids).value<Uuid>(device.uuid);
    case CL_DRIVER_UUID_KHR: return ifHas(kUuids).value<Uuid>(uuidFromName("Lockstep " LOCKSTEP_VERSION));
    // Only Windows has these.
    case CL_DEVICE_LUID_VALID_KHR: return ifHas(kUuids).value<cl_bool>(CL_FALSE);
    case CL_DEVICE_LUID_KHR: return ifHas(kUuids).value<std::array<cl_uchar, CL_LUID_SIZE_KHR>>({});
    case CL_DEVICE_NODE_MASK_KHR: return ifHas(kUuids).value<cl_uint>(0);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_CAPABILITIES_KHR:
      return ifHas(kDotProducts)
          .value<cl_bitfield>(CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_PACKED_KHR |
                              CL_DEVICE_INTEGER_DOT_PRODUCT_INPUT_4x8BIT_KHR);
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_8BIT_KHR:
    case CL_DEVICE_INTEGER_DOT_PRODUCT_ACCELERATION_PROPERTIES_4x8BIT_PACKED_KHR:
      return ifHas(kDotProducts).value<cl_device_integer_dot_product_acceleration_properties_khr>(device.dotProducts);
    // What -cl-std=CLC++ means. A cl_version has no room for 2021.
    case CL_DEVICE_CXX_FOR_OPENCL_NUMERIC_VERSION_EXT:
      return ifHas("cl_ext_cxx_for_opencl").value<cl_version>(CL_MAKE_VERSION(1, 0, 0));
    default: return describeMemory(device, name, out);
  }
}

void describeLanguage(const DeviceDescription& device, cl_device_info name, InfoWriter out) {
  switch (name) {
    case CL_DEVICE_COMPILER_AVAILABLE:
    case CL_DEVICE_LINKER_AVAILABLE:
    case CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT:
    case CL_DEVICE_GENERIC_ADDRESS_SPACE_SUPPORT: return out.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_WORK_GROUP_COLLECTIVE_FUNCTIONS_SUPPORT:
      return out.value<cl_bool>(device.hasFeature("__opencl_c_work_group_collective_functions"));
    // The highest version of which every feature is there, as OpenCL 3.0 defines this query.
    case CL_DEVICE_OPENCL_C_VERSION: return out.string("OpenCL C 1.2 Lockstep");
    case CL_DEVICE_OPENCL_C_ALL_VERSIONS: return out.array<cl_name_version>(languageVersions(device));
    case CL_DEVICE_OPENCL_C_FEATURES: return out.array<cl_name_version>(device.languageFeatures);
    case CL_DEVICE_EXTENSIONS: return out.string(joinNames(device.extensions));
    case CL_DEVICE_EXTENSIONS_WITH_VERSION: return out.array<cl_name_version>(device.extensions);
    case CL_DEVICE_SINGLE_FP_CONFIG:
      return out.value<cl_device_fp_config>(kFullIeee | CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
    case CL_DEVICE_HALF_FP_CONFIG: return out.value<cl_device_fp_config>(hasHalf(device) ? kFullIeee : 0);
    case CL_DEVICE_DOUBLE_FP_CONFIG: return out.value<cl_device_fp_config>(kFullIeee);
    case CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES:
      return out.value<cl_device_atomic_capabilities>(atomicsAcrossItems(device));
    case CL_DEVICE_ATOMIC_FENCE_CAPABILITIES:
      return out.value<cl_device_atomic_capabilities>(atomicsAcrossItems(device) | CL_DEVICE_ATOMIC_ORDER_ACQ_REL |
                                                      CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM);
    case kHalfAtomicsQuery:
      return out.value<cl_bitfield>(hasHalf(device) ? kLoadsAndStores | kGlobalAddAndMinMax | kLocalAddAndMinMax : 0);
    case kSingleAtomicsQuery:
    case kDoubleAtomicsQuery:
      return out.value<cl_bitfield>(
          device.hasFeature("__opencl_c_ext_fp32_global_atomic_add") ? kGlobalAddAndMinMax | kLocalAddAndMinMax : 0);
    case CL_DEVICE_MAX_PARAMETER_SIZE: return out.value<size_t>(device.maxParameterBytes);
    case CL_DEVICE_PRINTF_BUFFER_SIZE: return out.value<size_t>(device.printfBufferBytes);
    default: return describeExtensions(device, name, out);
  }
}

void describeExecution(const DeviceDescription& device, cl_device_info name, InfoWriter out) {
  const size_t groupSize = device.maxGroupSize;
  // No vector type has more than 16 elements.
  const auto nativeWidth = [&](cl_uint bytes) { return std::clamp(device.nativeVectorBytes / bytes, 1U, 16U); };
  switch (name) {
    case CL_DEVICE_MAX_COMPUTE_UNITS: return out.value<cl_uint>(device.computeUnits);
    case CL_DEVICE_MAX_CLOCK_FREQUENCY: return out.value<cl_uint>(device.clockMegahertz);
    case CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: return out.value<cl_uint>(3);
    case CL_DEVICE_MAX_WORK_ITEM_SIZES:
      return out.array<size_t>(std::array{groupSize, groupSize, device.maxGroupDepth});
    case CL_DEVICE_MAX_WORK_GROUP_SIZE: return out.value<size_t>(groupSize);
    case CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: return out.value<size_t>(device.subGroupSize);
    // The compiler fills the vectors with work-items, so scalar code is best.
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_CHAR:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_SHORT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_LONG:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT:
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_DOUBLE: return out.value<cl_uint>(1);
    case CL_DEVICE_PREFERRED_VECTOR_WIDTH_HALF: return out.value<cl_uint>(hasHalf(device) ? 1 : 0);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_HALF: return out.value<cl_uint>(hasHalf(device) ? nativeWidth(2) : 0);
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_CHAR: return out.value<cl_uint>(nativeWidth(1));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_SHORT: return out.value<cl_uint>(nativeWidth(2));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_INT:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT: return out.value<cl_uint>(nativeWidth(4));
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_LONG:
    case CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE: return out.value<cl_uint>(nativeWidth(8));
    case CL_DEVICE_EXECUTION_CAPABILITIES:
      return out.value<cl_device_exec_capabilities>(CL_EXEC_KERNEL |
                                                    (device.runsNativeKernels ? CL_EXEC_NATIVE_KERNEL : 0));
    case CL_DEVICE_QUEUE_ON_HOST_PROPERTIES: return out.value<cl_command_queue_properties>(device.queueProperties);
    case CL_DEVICE_PROFILING_TIMER_RESOLUTION: return out.value<size_t>(1);
    case CL_DEVICE_PREFERRED_INTEROP_USER_SYNC: return out.value<cl_bool>(CL_TRUE);
    default: return describeLanguage(device, name, out);
  }
}

/// All DDR counts as one block, so the two extended ones are empty.
void describeTiMemory(Device& device, cl_device_info name, InfoWriter out) {
  const DeviceDescription& description = device.description();
  const OnChipMemory* onChip = device.onChipMemory();
  if (onChip == nullptr) return describeExecution(description, name, out);
  switch (name) {
    case CL_DEVICE_MSMC_MEM_SIZE_TI: return out.value<cl_ulong>(description.onChipMemoryBytes);
    case CL_DEVICE_MSMC_MEM_MAX_ALLOC_TI: return out.value<cl_ulong>(onChip->largestFreeBytes());
    case CL_DEVICE_GLOBAL_MEM_MAX_ALLOC_TI: return out.value<cl_ulong>(description.maxAllocationBytes);
    case CL_DEVICE_LOCAL_MEM_MAX_ALLOC_TI: return out.value<cl_ulong>(description.localMemoryBytes);
    case CL_DEVICE_GLOBAL_EXT1_MEM_SIZE_TI:
    case CL_DEVICE_GLOBAL_EXT2_MEM_SIZE_TI:
    case CL_DEVICE_GLOBAL_EXT1_MEM_MAX_ALLOC_TI:
    case CL_DEVICE_GLOBAL_EXT2_MEM_MAX_ALLOC_TI: return out.value<cl_ulong>(0);
    default: return describeExecution(description, name, out);
  }
}

void describePartitioning(Device& device, cl_device_info name, InfoWriter out) {
  using Property = cl_device_partition_property;
  static constexpr std::array<Property, 2> kWays = {CL_DEVICE_PARTITION_EQUALLY, CL_DEVICE_PARTITION_BY_COUNTS};
  const Device* parent = device.parent();
  switch (name) {
    case CL_DEVICE_PARENT_DEVICE: return out.value<cl_device_id>(parent != nullptr ? parent->handle() : nullptr);
    case CL_DEVICE_REFERENCE_COUNT: return out.value<cl_uint>(parent != nullptr ? device.applicationRefs() : 1);
    case CL_DEVICE_PARTITION_MAX_SUB_DEVICES: return out.value<cl_uint>(device.maxSubDevices());
    case CL_DEVICE_PARTITION_PROPERTIES:
      return device.maxSubDevices() != 0 ? out.array<Property>(kWays) : out.value<Property>(0);
    case CL_DEVICE_PARTITION_AFFINITY_DOMAIN: return out.value<cl_device_affinity_domain>(0);
    case CL_DEVICE_PARTITION_TYPE: return out.array<Property>(device.partitionProperties());
    default: return describeTiMemory(device, name, out);
  }
}

void describeSubGroups(Device& device, cl_device_info name, InfoWriter out) {
  switch (name) {
    case CL_DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS:
      return out.value<cl_bool>(device.description().hasFeature("__opencl_c_subgroups"));
    case CL_DEVICE_MAX_NUM_SUB_GROUPS: {
      const std::vector<uint32_t> sizes = device.dialect().subGroupSizes;
      return out.value<cl_uint>(sizes.empty() ? 0 : device.description().maxGroupSize / std::ranges::min(sizes));
    }
    case CL_DEVICE_SUB_GROUP_SIZES_INTEL: {
      const std::vector<uint32_t> sizes = device.dialect().subGroupSizes;
      require(!sizes.empty(), CL_INVALID_VALUE, "the device has no sub-groups");
      return out.array<size_t>(std::vector<size_t>(sizes.begin(), sizes.end()));
    }
    default: return describePartitioning(device, name, out);
  }
}

void describeDevice(Device& device, cl_device_info name, InfoWriter out) {
  const DeviceDescription& description = device.description();
  switch (name) {
    case CL_DEVICE_TYPE: return out.value<cl_device_type>(description.type);
    case CL_DEVICE_NAME: return out.string(description.name);
    case CL_DEVICE_VENDOR: return out.string(description.vendor);
    case CL_DEVICE_VENDOR_ID: return out.value<cl_uint>(description.vendorId);
    case CL_DEVICE_PLATFORM: return out.value<cl_platform_id>(Platform::instance().handle());
    case CL_DEVICE_AVAILABLE: return out.value<cl_bool>(CL_TRUE);
    case CL_DEVICE_PROFILE: return out.string(kProfile);
    case CL_DEVICE_VERSION: return out.string(versionText(description.version));
    case CL_DEVICE_NUMERIC_VERSION: return out.value<cl_version>(description.version);
    // Clients keep binaries by this version, and one that was built without lines would give reports without them.
    case CL_DRIVER_VERSION: return out.string(options().keepLines ? LOCKSTEP_VERSION "+lines" : LOCKSTEP_VERSION);
    // None has been submitted to Khronos.
    case CL_DEVICE_LATEST_CONFORMANCE_VERSION_PASSED: return out.string("v0000-01-01-00");
    default: return describeSubGroups(device, name, out);
  }
}

}  // namespace
}  // namespace lockstep

using namespace lockstep;

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* sizeOut) {
  return api::call(device, [&] { describeDevice(unwrap<Device>(device), name, {size, value, sizeOut}); });
}
