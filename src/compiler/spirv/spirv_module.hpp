// What is learnt from a module's own words, all through SPIRV-Tools.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "protocol/messages.hpp"

namespace lockstep {

/// Validates the module, and lists its specialization constants.
SpirvCheckReply answer(const SpirvCheckRequest& request);

struct SpecializedModule {
  std::string bytes;
  /// Sizes that are given by the ids of constants, which the translator drops: by kernel, and by LLVM's name for them.
  std::map<std::pair<std::string, std::string>, std::array<uint32_t, 3>> groupSizes;
};

/// Makes `values` the defaults of their constants. The module must be valid.
SpecializedModule specialize(const std::string& module, const std::vector<SpecConstant>& values);

}  // namespace lockstep
