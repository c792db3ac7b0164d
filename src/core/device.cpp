#include "core/device.hpp"

#include <algorithm>

#include "core/printf_output.hpp"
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

DeviceDescription completeDescription(DeviceDescription description, const DeviceDialect& dialect) {
  description.localMemoryBytes = dialect.maxLocalBytes;
  description.maxGlobalVariableBytes = dialect.maxGlobalVariableBytes;
  description.extensions = withVersion(dialect.extensions, CL_MAKE_VERSION(1, 0, 0));
  description.languageFeatures = withVersion(dialect.features, CL_MAKE_VERSION(3, 0, 0));
  description.maxConstantBufferBytes = 16 * kMebibyte;
  description.maxParameterBytes = 4096;
  description.printfBufferBytes = kPrintfBufferBytes;
  description.maxImageSize2d = 16384;
  description.maxImageSize3d = 2048;
  description.maxImageArraySize = 2048;
  description.maxImageBufferSize = std::min(128 * kMebibyte, description.maxAllocationBytes / sizeof(cl_float4));
  return description;
}

}  // namespace lockstep
