#pragma once

#include <string_view>

namespace lockstep {

/// One of the functions of protocol/dsp_services.hpp, ready for generated code to call, or null.
void* findService(std::string_view name);

}  // namespace lockstep
