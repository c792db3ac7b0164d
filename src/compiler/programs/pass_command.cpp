#include "compiler/programs/pass_command.hpp"

#include <CLI/CLI.hpp>

#include "compiler/pass_table.hpp"
#include "compiler/programs/file_steps.hpp"

namespace lockstep {

int runPassCommand(int count, char** arguments) {
  std::string name;
  std::string file;
  PassSettings settings;
  std::array gang{settings.gang.lanes, settings.gang.columns, settings.gang.rows};
  std::vector<std::pair<uint32_t, uint32_t>> words;

  CLI::App command("Runs one pass on text IR, or prints what one analysis finds.", "lockstep-compiler pass");
  command.add_option("NAME", name)->required()->check(CLI::IsMember(passNames()));
  command.add_option("FILE", file, "LLVM IR as text")->required()->check(CLI::ExistingFile);
  command.add_option("--gang", gang, "LANES,COLUMNS,ROWS")->delimiter(',')->capture_default_str();
  command.add_flag("--overhang", settings.overhangs, "The gang may stick out of its range");
  command.add_option("--optimism", settings.optimism, "What shapes may assume: none, checkable or unchecked")
      ->capture_default_str();
  command.add_option("--cpu", settings.cpu, "LLVM's name of a processor; by default the host's");
  command.add_option("--facts", settings.facts, "LaunchFact bits to assume");
  command.add_option("--word", words, "OFFSET=VALUE: 32 bits of the launch block to assume")
      ->delimiter('=')
      ->allow_extra_args(false);
  CLI11_PARSE(command, count, arguments);

  settings.gang = {gang[0], gang[1], gang[2]};
  for (const auto& [offset, value] : words) settings.knownWords.push_back({offset, value});
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return statusOf([&] {
    writeOutput("", runPass(name, text.str(), settings));
    return true;
  });
}

}  // namespace lockstep
