// Runs builds that nobody waits for, on threads that exist only while there are some.
#pragma once

#include <functional>
#include <stop_token>

namespace lockstep {

/// Must not throw, and must return soon once a stop is requested, which happens when the process exits.
using BackgroundBuild = std::function<void(const std::stop_token&)>;

/// An urgent build overtakes all waiting ones that are not.
void buildInBackground(BackgroundBuild build, bool urgent);

/// While this holds, kernels share the cores with a compiler and their timings say little.
bool isBuildingInBackground();

}  // namespace lockstep
