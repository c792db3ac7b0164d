#pragma once

#include <string>
#include <string_view>

namespace lockstep {

/// Links an object file, touching no disk. Throws BuildError if it needs a symbol that the C library may lack.
std::string linkSharedObject(std::string_view object);

}  // namespace lockstep
