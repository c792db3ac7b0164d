#pragma once

#include "core/error.hpp"

namespace lockstep {

/// The status of a kernel that has done what would corrupt memory on a board.
inline constexpr cl_int kMisuse = CL_INVALID_OPERATION;

}  // namespace lockstep
