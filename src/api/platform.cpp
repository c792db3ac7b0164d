#include "api/platform.hpp"

#include "api/checks.hpp"
#include "api/entry.hpp"
#include "core/version.hpp"

namespace lockstep {
namespace {

std::vector<cl_name_version> platformExtensions() {
  std::vector<cl_name_version> extensions{{CL_MAKE_VERSION(1, 0, 0), "cl_khr_icd"}};
  if (selectsDsp()) extensions.push_back({CL_MAKE_VERSION(1, 0, 0), "cl_ti_kernel_timeout"});
  return extensions;
}

void describePlatform(cl_platform_info name, InfoWriter out) {
  switch (name) {
    case CL_PLATFORM_PROFILE: return out.string(kProfile);
    case CL_PLATFORM_VERSION: return out.string(versionText(platformVersion()));
    case CL_PLATFORM_NUMERIC_VERSION: return out.value<cl_version>(platformVersion());
    case CL_PLATFORM_NAME:
    case CL_PLATFORM_VENDOR: return out.string("Lockstep");
    case CL_PLATFORM_EXTENSIONS: return out.string(joinNames(platformExtensions()));
    case CL_PLATFORM_EXTENSIONS_WITH_VERSION: return out.array<cl_name_version>(platformExtensions());
    case CL_PLATFORM_HOST_TIMER_RESOLUTION: return out.value<cl_ulong>(1);
    case CL_PLATFORM_ICD_SUFFIX_KHR: return out.string("LOCKSTEP");
    default: fail(CL_INVALID_VALUE, "unknown platform query ", name);
  }
}

void checkListWanted(cl_uint capacity, const void* out, const cl_uint* countOut) {
  checkListRequest(capacity, out);
  require(out != nullptr || countOut != nullptr, CL_INVALID_VALUE, "neither the list nor its length is asked for");
}

}  // namespace

std::string versionText(cl_version version) {
  return "OpenCL " + std::to_string(CL_VERSION_MAJOR(version)) + '.' + std::to_string(CL_VERSION_MINOR(version)) +
         " Lockstep " LOCKSTEP_VERSION;
}

void checkPlatform(cl_platform_id platform) {
  require(platform == nullptr || platform == Platform::instance().handle(), CL_INVALID_PLATFORM,
          "the platform is not Lockstep");
}

std::vector<Ref<Device>> findDevices(cl_device_type type) {
  constexpr cl_device_type kKnownTypes = CL_DEVICE_TYPE_DEFAULT | CL_DEVICE_TYPE_CPU | CL_DEVICE_TYPE_GPU |
                                         CL_DEVICE_TYPE_ACCELERATOR | CL_DEVICE_TYPE_CUSTOM;
  require(type == CL_DEVICE_TYPE_ALL || (type != 0 && (type & ~kKnownTypes) == 0), CL_INVALID_DEVICE_TYPE,
          "unknown device type ", type);
  std::vector<Ref<Device>> devices = rootDevices(type);
  require(!devices.empty(), CL_DEVICE_NOT_FOUND, "no device has the type ", type,
          "; LOCKSTEP_DEVICES chooses the devices, dsp is an accelerator, and cpu-as-gpu reports the CPU as a GPU");
  return devices;
}

std::vector<cl_device_id> handlesOf(const std::vector<Ref<Device>>& devices) {
  std::vector<cl_device_id> handles(devices.size());
  std::ranges::transform(devices, handles.begin(), [](const Ref<Device>& device) { return device->handle(); });
  return handles;
}

std::string joinNames(std::span<const cl_name_version> list) {
  std::string text;
  for (const cl_name_version& entry : list) text.append(text.empty() ? "" : " ").append(entry.name);
  return text;
}

}  // namespace lockstep

using namespace lockstep;

cl_int clGetPlatformIDs(cl_uint capacity, cl_platform_id* platforms, cl_uint* count) {
  return api::call(nullptr, [&] {
    checkListWanted(capacity, platforms, count);
    returnList({Platform::instance().handle()}, capacity, platforms, count);
  });
}

[[gnu::visibility("default")]] cl_int clIcdGetPlatformIDsKHR(cl_uint capacity, cl_platform_id* platforms,
                                                             cl_uint* count) {
  return clGetPlatformIDs(capacity, platforms, count);
}

[[gnu::visibility("default")]] cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info name, size_t size,
                                                        void* value, size_t* sizeOut) {
  return api::call(nullptr, [&] {
    checkPlatform(platform);
    describePlatform(name, {size, value, sizeOut});
  });
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint capacity, cl_device_id* devices,
                      cl_uint* count) {
  return api::call(nullptr, [&] {
    checkPlatform(platform);
    checkListWanted(capacity, devices, count);
    if (count != nullptr) *count = 0;  // many programs do not look at the error
    returnList(handlesOf(findDevices(type)), capacity, devices, count);
  });
}

// Only a hint. The compiler is another process, which ends by itself once builds stop coming.
cl_int clUnloadPlatformCompiler(cl_platform_id platform) {
  return api::call(nullptr, [&] { unwrap<Platform>(platform); });
}

cl_int clUnloadCompiler() {
  return CL_SUCCESS;
}
