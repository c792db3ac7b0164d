// The settings that come from the environment. No other file reads it.
#pragma once

#include <string>
#include <vector>

namespace lockstep {

struct Options {
  std::vector<std::string> devices;  ///< LOCKSTEP_DEVICES; empty means the default ones
  bool logErrors = false;            ///< LOCKSTEP_LOG has "errors"
  bool logVariants = false;          ///< LOCKSTEP_LOG has "variants"
  std::string codegen;               ///< LOCKSTEP_CODEGEN; see core/codegen_override.hpp
};

/// Parsed at the first call.
const Options& options();

}  // namespace lockstep
