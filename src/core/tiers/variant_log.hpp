// What LOCKSTEP_LOG=variants prints.
#pragma once

#include <string_view>

#include "core/tiers/variant.hpp"

namespace lockstep {

/// Prints the kernel's name, the spec in words, and `news`, as one line on stderr, if that log is on.
void logVariant(const KernelInfo& kernel, const VariantSpec& spec, std::string_view news);

/// Three digits and a unit.
std::string formatSeconds(double seconds);

}  // namespace lockstep
