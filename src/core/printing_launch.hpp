#pragma once

#include <functional>

#include "core/device.hpp"

namespace lockstep {

/// Puts a printf buffer into `header`, calls `run`, which launches a kernel with it, and prints what that has left
/// there.
void runAndPrint(Stream& stream, LaunchHeader& header, std::span<const std::string> formats,
                 const std::function<void()>& run);

}  // namespace lockstep
