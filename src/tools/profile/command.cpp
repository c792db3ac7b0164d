#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <iostream>

#include "tools/commands.hpp"
#include "tools/profile/profile.hpp"

namespace lockstep::profile {
namespace {

struct Outputs {
  std::string trace;
  std::string json;
};

/// By the clock of the records.
uint64_t now() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// Does nothing if `path` is empty.
void writeFile(const std::string& path, std::ios::openmode mode, const std::function<void(std::ostream&)>& write) {
  if (path.empty()) return;
  std::ofstream file(path, mode);
  if (file) write(file);
  if (!file.flush()) throw std::runtime_error("cannot write " + path + ": " + std::strerror(errno));
}

tools::Ending profileProgram(std::vector<std::string> words, const Outputs& outputs) {
  // A wrong path should not cost a whole run.
  for (const std::string& path : {outputs.trace, outputs.json}) writeFile(path, std::ios::app, [](std::ostream&) {});
  tools::Ending ending;
  Profile profile;
  {
    const tools::RecordFolder folder;
    setenv(kFolderVariable, folder.path().c_str(), 1);
    const uint64_t begin = now();
    ending = tools::runToEnd(std::move(words));
    folder.awaitWriters();
    profile = gatherProfile(folder, begin, now(), !outputs.trace.empty());
  }
  // Nothing is left to clean up, and compiling or writing a trace can take long.
  for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, SIG_DFL);
  describeVariants(profile);
  findRemarks(profile);
  std::cerr << formatReport(profile);
  writeFile(outputs.json, std::ios::trunc, [&](std::ostream& out) { writeJson(profile, ending, out); });
  writeFile(outputs.trace, std::ios::trunc, [&](std::ostream& out) { writeTrace(*profile.timeline, out); });
  return ending;
}

}  // namespace
}  // namespace lockstep::profile

void lockstep::tools::addProfileCommand(CLI::App& app) {
  const auto outputs = std::make_shared<profile::Outputs>();
  CLI::App& command = addProgramCommand(
      app, "profile", "Run PROGRAM ARGS... and say where its OpenCL time went",
      [outputs](std::vector<std::string> words) { leaveAs(profile::profileProgram(std::move(words), *outputs)); });
  command.add_option("--trace", outputs->trace, "Write a timeline that Perfetto opens")->type_name("FILE");
  command.add_option("--json", outputs->json, "Write the profile as JSON too")->type_name("FILE");
}
