// The subcommands of `lockstep`. Each has a file of its own, and adds itself to the parser.
#pragma once

#include <CLI/CLI.hpp>

namespace lockstep::tools {

void addInfoCommand(CLI::App& app);
void addRunCommand(CLI::App& app);

/// Adds --device, which takes effect by setting LOCKSTEP_DEVICES.
void addDeviceOption(CLI::App& command);

/// From now on, this process and its children see the library of this install and no other platform.
void selectThisInstall();

}  // namespace lockstep::tools
