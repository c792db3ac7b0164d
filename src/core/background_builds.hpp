// Runs builds that nobody waits for, on threads that exist only while there are some.
#pragma once

#include <cstdint>
#include <functional>
#include <stop_token>

namespace lockstep {

/// Must not throw, and must return soon once a stop is requested, which happens when the process exits.
using BackgroundBuild = std::function<void(const std::stop_token&)>;

enum class Urgency : uint8_t {
  OnlyIfIdle,  ///< a guess, which is dropped unless it can start at once
  Ordinary,
  Urgent,  ///< overtakes the ordinary ones that are waiting
};

/// False if the build is dropped, as it also is when no thread can be started.
bool buildInBackground(BackgroundBuild build, Urgency urgency);

/// Whether any build is running or waiting.
bool isBuildingInBackground();

}  // namespace lockstep
