// Files that are part of the program, so that compiling needs nothing on disk. A zero byte follows each.
#pragma once

#include <string_view>

namespace lockstep {

/// Clang's opencl-c-base.h: OpenCL C's types and macros.
std::string_view openClBaseHeader();

/// Clang's opencl-c.h: a declaration of every built-in function.
std::string_view openClFullHeader();

/// See library/archive_format.hpp.
std::string_view builtinArchive();

}  // namespace lockstep
