// The settings that come from the environment. No other file reads it.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace lockstep {

/// TI's variables, each named here without its TI_OCL_. A limit of 0 is none.
struct TiOptions {
  std::vector<std::string> computeUnitList;
  uint64_t workGroupSizeLimit = 0;   ///< WG_SIZE_LIMIT
  uint64_t allocationLimit = 0;      ///< LIMIT_DEVICE_MAX_MEM_ALLOC_SIZE
  uint64_t timeoutMilliseconds = 0;  ///< KERNEL_TIMEOUT_COMPUTE_UNIT
  bool enableFp64 = false;
  bool cpuDeviceEnable = false;
  bool printfCoreId = true;
};

struct Options {
  std::vector<std::string> devices;                    ///< LOCKSTEP_DEVICES; empty means the default ones
  bool logErrors = false;                              ///< LOCKSTEP_LOG has "errors"
  bool logVariants = false;                            ///< LOCKSTEP_LOG has "variants"
  uint32_t checks = 0;                                 ///< LOCKSTEP_CHECK, as Check and RuntimeCheck bits
  uint32_t kernelChecks = 0;                           ///< the Check bits of those; with any, kCheckBounds
  std::string checkFolder;                             ///< where `lockstep check` wants its records; empty without it
  std::string codegen;                                 ///< LOCKSTEP_CODEGEN; see core/codegen_override.hpp
  bool keepLines = false;                              ///< LOCKSTEP_CHECK is set, whose reports name source lines
  std::string profileFolder;                           ///< where `lockstep profile` wants its records; empty without it
  std::string spirvTranslator;                         ///< LOCKSTEP_SPIRV_TRANSLATOR
  std::string searchPath = "/usr/local/bin:/usr/bin";  ///< PATH
};

/// Parsed at the first call.
const Options& options();
/// The same. A number that cannot be read is ignored, with a message.
const TiOptions& tiOptions();

}  // namespace lockstep
