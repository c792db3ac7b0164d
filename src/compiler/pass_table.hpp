// Runs one pass or analysis alone, on text IR.
#pragma once

#include <string>
#include <vector>

#include "protocol/variant.hpp"

namespace lockstep {

struct PassSettings {
  ForcedGang gang{4, 4, 1};
  std::string cpu;                ///< LLVM's name for it; empty for the host's
  std::string optimism = "none";  ///< or "checkable", or "unchecked"
  bool overhangs = false;         ///< the gang may stick out of its range
  uint32_t facts = 0;             ///< LaunchFact bits
  std::vector<KnownWord> knownWords;
};

std::vector<std::string> passNames();

/// Returns the verified module after a pass, or what an analysis finds. A pass of one function takes the first that
/// `text` defines, and normalizes its control flow if it needs that.
/// Throws BuildError for bad settings, for IR that is invalid or unfit for the pass, and for an invalid result.
std::string runPass(const std::string& name, const std::string& text, const PassSettings& settings = {});

}  // namespace lockstep
