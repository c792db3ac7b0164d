#pragma once

#include <cstdint>
#include <string>

namespace lockstep {

/// A place in a program's source, as `#line` has it. Lines and columns count from 1; 0 means unknown.
struct SourceLocation {
  std::string file;
  uint32_t line = 0;
  uint32_t column = 0;
  std::string function;  ///< that the place is in
  std::string text;      ///< the whole line, without its end
  auto operator<=>(const SourceLocation&) const = default;
};

}  // namespace lockstep
