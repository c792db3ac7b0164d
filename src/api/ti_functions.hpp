#pragma once

#include <string_view>

namespace lockstep {

/// One of the functions that TI adds to the host's API, such as `__malloc_ddr`, or null.
void* findTiFunction(std::string_view name);

}  // namespace lockstep
