#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <iostream>
#include <string>
#include <vector>

#include "tools/commands.hpp"
#include "tools/install.hpp"

namespace lockstep::tools {

namespace {

// The statuses with which a shell reports the same two failures.
constexpr int kCannotExecute = 126;
constexpr int kNotFound = 127;

}  // namespace

void becomeProgram(std::vector<std::string> words) {
  const std::vector<char*> arguments = argumentVector(words);
  execvp(arguments.front(), arguments.data());
  const int reason = errno;
  std::cerr << "lockstep: cannot run " << words.front() << ": " << std::strerror(reason) << '\n';
  throw CLI::RuntimeError(reason == ENOENT ? kNotFound : kCannotExecute);
}

CLI::App& addProgramCommand(CLI::App& app, const std::string& name, const std::string& help,
                            std::function<void(std::vector<std::string> words)> run) {
  CLI::App& command = *app.add_subcommand(name, help);
  addDeviceOption(command);
  command.prefix_command();
  // After "--", the parser hands the remaining words to the parent command.
  command.preparse_callback([&app](size_t) { app.prefix_command(); });
  command.callback([&app, run = std::move(run)] {
    std::vector<std::string> words = app.remaining(true);
    if (words.empty()) throw CLI::RequiredError("PROGRAM");
    selectThisInstall();
    run(std::move(words));
  });
  return command;
}

void addRunCommand(CLI::App& app) {
  addProgramCommand(app, "run", "Run PROGRAM ARGS... with Lockstep as its only OpenCL platform", becomeProgram);
}

}  // namespace lockstep::tools
