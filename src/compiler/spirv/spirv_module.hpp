// What is learnt from a module's own words, all through SPIRV-Tools.
#pragma once

#include <string>
#include <vector>

#include "protocol/messages.hpp"

namespace lockstep {

/// Validates the module, and lists its specialization constants.
SpirvCheckReply answer(const SpirvCheckRequest& request);

/// The valid `module` as the translator is to get it: with `values` as the defaults of their constants, and work-group
/// sizes as literals.
std::string specialize(const std::string& module, const std::vector<SpecConstant>& values, bool keepLines);

}  // namespace lockstep
