#include <string>
#include <vector>

#include "tools/commands.hpp"

namespace lockstep::tools {

void addCompileCommand(CLI::App& app) {
  CLI::App& command = *app.add_subcommand("compile", "Compile an OpenCL C file; see `lockstep compile --help`");
  // The compiler parses the options, and prints the help.
  command.set_help_flag();
  command.prefix_command();
  command.callback([&command] {
    std::vector<std::string> words = command.remaining();
    words.insert(words.begin(), {installedFile("libexec/lockstep/lockstep-compiler"), "compile"});
    becomeProgram(std::move(words));
  });
}

}  // namespace lockstep::tools
