// The host functions that checked variants import; see protocol/check.hpp.
#pragma once

#include <string_view>

namespace lockstep {

/// Null if `name` is none of them.
void* findCheckHook(std::string_view name);

}  // namespace lockstep
