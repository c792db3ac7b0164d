// The subcommands of `lockstep`. Each has a file of its own, and adds itself to the parser.
#pragma once

#include <CLI/CLI.hpp>

namespace lockstep::tools {

void addCheckCommand(CLI::App& app);
void addCompileCommand(CLI::App& app);
void addInfoCommand(CLI::App& app);
void addProfileCommand(CLI::App& app);
void addRunCommand(CLI::App& app);

/// Adds a command that takes --device and PROGRAM ARGS..., and calls `run` with this install selected.
CLI::App& addProgramCommand(CLI::App& app, const std::string& name, const std::string& help,
                            std::function<void(std::vector<std::string> words)> run);

/// Adds --device, which takes effect by setting LOCKSTEP_DEVICES.
void addDeviceOption(CLI::App& command);

/// Replaces this process, so the program gets its signals and its status needs no passing on.
[[noreturn]] void becomeProgram(std::vector<std::string> words);

/// From now on, this process and its children see the library of this install and no other platform.
void selectThisInstall();

}  // namespace lockstep::tools
