#include "tools/commands.hpp"
#include "tools/install.hpp"

namespace lockstep::tools {

void addCompileCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("compile", "Compile an OpenCL C file; see `lockstep compile --help`");
  // The compiler parses the options, and prints the help.
  command.set_help_flag();
  command.prefix_command();
  command.callback([&command] { becomeProgram(compileCommand(command.remaining())); });
}

}  // namespace lockstep::tools
