// Takes choices away from the tiers and the compiler, for tests and experiments.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "protocol/variant.hpp"

namespace lockstep {

struct CodegenOverride {
  /// If set, each launch waits for a variant of this tier. A tuned one knows all that is useful about its launch.
  std::optional<Tier> tier;
  uint32_t candidate = 0;  ///< wraps around at the number of candidates
  ForcedGang gang;
  std::string cpu;      ///< LLVM's name for it; empty for the host's
  uint32_t checks = 0;  ///< Check bits
};

/// Reads settings such as "tier=tuned,candidate=1,gang=16x32x4,cpu=x86-64-v3". Throws InvalidOption.
CodegenOverride parseCodegenOverride(std::string_view settings);

/// Removes `-lockstep-codegen=SETTINGS` from build options and returns its settings, or else those of the environment.
CodegenOverride takeCodegenOverride(std::string& buildOptions);

}  // namespace lockstep
