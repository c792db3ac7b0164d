// Files that are part of the program, so that compiling needs nothing on disk. A zero byte follows each.
#pragma once

#include <string_view>
#include <vector>

namespace lockstep {

/// Clang's opencl-c-base.h: OpenCL C's types and macros.
std::string_view openClBaseHeader();

/// Clang's opencl-c.h: a declaration of every built-in function.
std::string_view openClFullHeader();

/// See library/archive_format.hpp.
std::string_view builtinArchive();

/// builtins/ti/library.c.
std::string_view tiLibrarySource();

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// The headers of builtins/ti and protocol/ti, named by their paths within those folders.
std::vector<EmbeddedFile> tiHeaders();

}  // namespace lockstep
