#include "core/device.hpp"

#include <algorithm>
#include <bit>

#include "core/printf_output.hpp"
#include "core/spirv_support.hpp"
#include "core/version.hpp"
#include "protocol/hash.hpp"
#include "protocol/messages.hpp"

namespace lockstep {
namespace {

constexpr size_t kMebibyte = size_t{1} << 20;

std::vector<cl_name_version> withVersion(const std::vector<std::string>& names, cl_version version) {
  std::vector<cl_name_version> list;
  for (const std::string& name : names) {
    name.copy(list.emplace_back(cl_name_version{.version = version}).name, CL_NAME_VERSION_MAX_NAME_SIZE - 1);
  }
  return list;
}

}  // namespace

bool DeviceDescription::hasFeature(std::string_view feature) const {
  return std::ranges::any_of(languageFeatures, [&](const cl_name_version& own) { return feature == own.name; });
}

bool DeviceDescription::hasExtension(std::string_view extension) const {
  return std::ranges::any_of(extensions, [&](const cl_name_version& own) { return extension == own.name; });
}

Uuid uuidFromName(std::string_view name) {
  auto uuid = std::bit_cast<Uuid>(hashOf(name));
  // The version and the variant of a UUID whose other bits are the maker's own.
  uuid[6] = (uuid[6] & 0x0F) | 0x80;
  uuid[8] = (uuid[8] & 0x3F) | 0x80;
  return uuid;
}

DeviceDescription completeDescription(DeviceDescription description, const DeviceDialect& dialect) {
  description.localMemoryBytes = dialect.maxLocalBytes;
  description.maxGlobalVariableBytes = dialect.maxGlobalVariableBytes;
  std::vector<std::string> extensions = dialect.extensions;
  if (!dialect.tiDsp) addSpirvExtensions(extensions);
  description.extensions = withVersion(extensions, CL_MAKE_VERSION(1, 0, 0));
  for (cl_name_version& extension : description.extensions) {
    if (std::string_view(extension.name) == "cl_khr_integer_dot_product") extension.version = CL_MAKE_VERSION(2, 0, 0);
  }
  const uint32_t version = servedVersion(dialect.openClVersion);
  description.version = CL_MAKE_VERSION(version / 100, version / 10 % 10, 0);
  description.languageFeatures = withVersion(dialect.features, CL_MAKE_VERSION(3, 0, 0));
  description.maxConstantBufferBytes = 16 * kMebibyte;
  description.maxConstantArguments = 64;
  description.maxParameterBytes = 4096;
  description.printfBufferBytes = kPrintfBufferBytes;
  const bool hasImages = description.hasFeature("__opencl_c_images");
  const size_t bufferPixels = std::min(128 * kMebibyte, description.maxAllocationBytes / sizeof(cl_float4));
  description.maxImageSize2d = hasImages ? 16384 : 0;
  description.maxImageSize3d = hasImages ? 2048 : 0;
  description.maxImageArraySize = hasImages ? 2048 : 0;
  description.maxImageBufferSize = hasImages ? bufferPixels : 0;
  return description;
}

}  // namespace lockstep
