#include "differential/checker.hpp"

#include <unistd.h>

#include <nlohmann/json.hpp>

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <system_error>

#include "differential/launch.hpp"

namespace lockstep::test {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Range, global, local, offset)

}  // namespace lockstep::test

namespace lockstep::differential {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Type, kind, scalarBytes, width)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Symbol, name)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Argument, kind, symbol, type, count, value, contents, aliased)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelText, source, arguments)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Scenario, range, options, fencedInputs)

void becomeChecker(const Scenario& scenario, const KernelText& kernel, const test::TemporaryFolder& folder) {
  folder.write("launch.json", nlohmann::json{{"scenario", scenario}, {"kernel", kernel}}.dump());
  const std::string lockstep = test::buildFolder() + "/bin/lockstep";
  const std::string report = folder.path() + "/report.json";
  const std::string self = std::filesystem::read_symlink("/proc/self/exe");
  execl(lockstep.c_str(), "lockstep", "check", "--json", report.c_str(), self.c_str(), "--launch",
        folder.path().c_str(), nullptr);
  throw std::system_error(errno, std::generic_category(), lockstep);
}

void launchFrom(const std::string& folder) {
  const auto job = nlohmann::json::parse(std::ifstream(folder + "/launch.json"));
  const std::string outputs = launch(job.at("scenario").get<Scenario>(), job.at("kernel").get<KernelText>());
  std::ofstream(folder + "/outputs", std::ios::binary) << outputs;
}

Findings checkerFindings(const test::TemporaryFolder& folder) {
  Findings findings;
  const auto report = nlohmann::json::parse(std::ifstream(folder.path() + "/report.json"));
  for (const nlohmann::json& fault : report.at("reports")) {
    if (fault.at("severity") == "note") continue;
    Finding finding{fault.at("kind"), {fault.value("line", 0)}};
    if (fault.contains("other")) finding.lines.insert(fault.at("other").value("line", 0));
    findings.insert(finding);
  }
  return findings;
}

}  // namespace lockstep::differential
