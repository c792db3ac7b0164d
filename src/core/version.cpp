#include "core/version.hpp"

#include <algorithm>

#include "core/spirv_translator.hpp"

namespace lockstep {

cl_version platformVersion() {
  return spirvTranslator().servesOpenCl31() ? kOpenCl31 : kOpenCl30;
}

uint32_t servedVersion(uint32_t dialectVersion) {
  const cl_version platform = platformVersion();
  return std::min(dialectVersion, 100 * CL_VERSION_MAJOR(platform) + 10 * CL_VERSION_MINOR(platform));
}

}  // namespace lockstep
