// The checks of the application's own calls.
#pragma once

#include "core/error.hpp"

namespace lockstep {

/// `what` is an entry point, or a command. `text` is the whole message.
void reportRefusal(std::string_view what, const Error& error, const std::string& text);

/// Counts what the application holds, if leaks are checked. `noun` names its kind; `change` is 1 or -1.
void countHeld(const char* noun, int change) noexcept;

}  // namespace lockstep
