// Rewrites what producers emit and the tools that read it do not take. Both functions spell out null scalars, which
// Debian 12's validator refuses as a member's index, and its translator everywhere.
#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <vector>

namespace lockstep {

using SpirvWords = std::vector<uint32_t>;

/// The environments for OpenCL end at SPIR-V 1.2.
inline constexpr spv_target_env kSpirvEnvironment = SPV_ENV_UNIVERSAL_1_4;
inline constexpr size_t kSpirvHeaderWords = 5;

/// Leaves out debug information and printf: the validator refuses that of Khronos's own translator, and the format
/// strings of LLVM's back end. A module that cannot be parsed is returned as it is, for the validator to say why.
SpirvWords respellForValidator(const SpirvWords& module);

/// Expands the instructions with two results, which the translator lacks or gets wrong. The module must be valid.
SpirvWords respellForTranslator(const SpirvWords& module, bool keepLines);

}  // namespace lockstep
