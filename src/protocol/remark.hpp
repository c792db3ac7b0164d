#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "protocol/source_location.hpp"

namespace lockstep {

/// Something that costs a CPU variant speed, in the code that most of its work-items run.
struct Remark {
  /// Such as "gather", "scatter", "divergent loop" or "scalar fallback".
  std::string kind;
  std::vector<SourceLocation> chain;  ///< the place, then the calls that led there; never empty
  std::string advice;                 ///< why it is slow and what to change, in a sentence or two
};

}  // namespace lockstep
