#include <fcntl.h>

#include <cstdlib>
#include <iostream>

#include "core/file_descriptor.hpp"
#include "tools/check/findings.hpp"
#include "tools/commands.hpp"

namespace lockstep::tools {
namespace {

struct Settings {
  std::vector<std::string> only;
  std::vector<std::string> skipped;
  std::string jsonPath;
};

std::vector<std::string> checkNames() {
  std::vector<std::string> names;
  for (const CheckName& check : kCheckNames) {
    if (check.name != "all") names.emplace_back(check.name);
  }
  return names;
}

/// As LOCKSTEP_CHECK has them.
std::string chosenChecks(const Settings& settings) {
  std::string list;
  for (const std::string& name : settings.only.empty() ? checkNames() : settings.only) {
    if (std::ranges::count(settings.skipped, name) == 0) list += name + ',';
  }
  if (list.empty()) throw std::runtime_error("no check is left");
  return list;
}

void refuseGpus() {
  const char* devices = std::getenv("LOCKSTEP_DEVICES");
  for (const std::string& name : CLI::detail::split(devices != nullptr ? devices : "", ',')) {
    if (CLI::detail::trim_copy(name).starts_with("gpu")) throw std::runtime_error(kCheckedOnHostOnly);
  }
}

Ending runChecked(const Settings& settings, const std::vector<std::string>& words) {
  refuseGpus();
  setenv(kChecksVariable, chosenChecks(settings).c_str(), 1);
  // Before the run, which may be long.
  FileDescriptor json;
  if (!settings.jsonPath.empty()) {
    json = FileDescriptor(open(settings.jsonPath.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!json) failTo("write " + settings.jsonPath);
  }
  const RecordFolder folder;
  setenv(kCheckFolderVariable, folder.path().c_str(), 1);

  const Ending ending = runToEnd(words);
  folder.awaitWriters();
  const Findings findings = readFindings(folder, ending.signal != 0);
  if (json && !json.writeAll(formatJson(findings, words, ending))) failTo("write " + settings.jsonPath);
  std::cerr << formatSummary(findings);
  const bool hasFailed = findings.sites(Severity::Error) != 0 || !findings.isWhole;
  return hasFailed && ending.status == EXIT_SUCCESS ? Ending{EXIT_FAILURE} : ending;
}

}  // namespace

void addCheckCommand(CLI::App& app) {
  const auto settings = std::make_shared<Settings>();
  CLI::App& command =
      addProgramCommand(app, "check", "Run PROGRAM ARGS... and report the faults of its kernels and its OpenCL calls",
                        [settings](const std::vector<std::string>& words) { leaveAs(runChecked(*settings, words)); });
  const auto addList = [&](const char* name, std::vector<std::string>& list, const char* help) {
    command.add_option(name, list, help)->delimiter(',')->allow_extra_args(false)->check(CLI::IsMember(checkNames()));
  };
  addList("--only", settings->only, "The checks to make, separated by commas");
  addList("--skip", settings->skipped, "The checks to leave out");
  command.add_option("--json", settings->jsonPath, "Also write the reports to this file")->type_name("FILE");
}

}  // namespace lockstep::tools
