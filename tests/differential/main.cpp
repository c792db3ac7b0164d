// Compares variants of random kernels, bit for bit, and what two checkers find in them. See docs/testing.md.
#include <CLI/CLI.hpp>

#include <cinttypes>
#include <cstdio>
#include <map>
#include <span>

#include "differential/checker.hpp"
#include "differential/generator/generator.hpp"
#include "differential/shrinker.hpp"
#include "differential/targets.hpp"

namespace lockstep::differential {

namespace {

struct Options {
  std::string program;
  uint64_t first = 0;
  uint64_t count = 1;
  int variants = 2;
  std::string codegen;
  std::string oracle;
  std::string launchFolder;
  bool check = false;
  bool plant = false;
  std::string build;
  std::string spirv;
  bool print = false;
  bool brief = false;
};

/// How many seeds had each kind of fault, by the oracle's word.
using Tally = std::map<std::string, int>;

std::vector<Target> targetsFor(const Options& options, uint64_t seed, const Scenario& scenario) {
  std::vector<Target> targets = options.codegen.empty() ? chooseTargets(seed, scenario, options.variants)
                                                        : std::vector{gangOfOneFor(options.codegen), {options.codegen}};
  for (Target& variant : std::span(targets).subspan(1)) {
    variant.checked = options.check || options.plant;
    variant.spirv = options.spirv;
  }
  if (options.plant) targets = {targets.back()};
  if (!options.oracle.empty()) targets.insert(targets.begin(), {.library = options.oracle});
  return targets;
}

std::optional<Failure> judge(const Options& options, const Scenario& scenario, const std::vector<Target>& targets,
                             Findings& expected) {
  if (options.plant) return findDisagreement(scenario, targets.front(), targets.back(), expected);
  return findFailure(scenario, targets);
}

void showShrunk(const Options& options, const Scenario& scenario, const Target& reference, Failure failure) {
  std::vector<Target> targets = {reference};
  if (failure.target != reference) targets.push_back(failure.target);
  const Scenario shrunk = shrink(scenario, [&](const Scenario& candidate) {
    Findings expected;
    const std::optional<Failure> again = judge(options, candidate, targets, expected);
    if (!again || again->kind != failure.kind || again->target != failure.target) return false;
    failure = *again;
    return true;
  });
  std::printf("%s%s\n", describe(shrunk).c_str(), failure.detail.c_str());
}

bool passes(const Options& options, uint64_t seed, Tally& tally) {
  const Fault fault = options.plant ? static_cast<Fault>(seed % kFaultKinds) : Fault::None;
  Scenario scenario = generate(seed, options.oracle.empty() ? Dialect::Full : Dialect::Portable, fault);
  scenario.options += " " + options.build;
  if (options.print) std::puts(describe(scenario).c_str());
  const std::vector<Target> targets = targetsFor(options, seed, scenario);
  Findings expected;
  const std::optional<Failure> failure = judge(options, scenario, targets, expected);
  std::set<std::string> kinds;
  for (const Finding& finding : expected) kinds.insert(finding.kind);
  for (const std::string& kind : kinds) ++tally[kind];
  if (!failure) return true;

  std::string command = fill("$0 $1", {options.program, seed});
  if (!failure->target.codegen.empty()) command += " --codegen " + failure->target.codegen;
  if (!options.build.empty()) command += " --build='" + options.build + "'";
  if (!options.oracle.empty()) command += " --oracle " + options.oracle;
  if (!options.spirv.empty()) command += " --spirv='" + options.spirv + "'";
  if (options.check) command += " --check";
  if (options.plant) command += " --plant";
  const std::string summary = options.plant ? failure->detail.substr(0, failure->detail.find('\n')) : "";
  std::printf("%s  # %s\n", command.c_str(), (summary.empty() ? failure->kind : summary).c_str());
  if (!options.brief) showShrunk(options, scenario, targets.front(), *failure);
  return false;
}

}  // namespace

}  // namespace lockstep::differential

int main(int argc, char** argv) {
  lockstep::differential::Options options{.program = argv[0]};
  CLI::App app("Runs random kernels in several variants, and compares each with a gang of one.");
  app.add_option("first", options.first, "The first seed")->capture_default_str();
  app.add_option("count", options.count, "How many seeds to run")->capture_default_str();
  app.add_option("--variants", options.variants, "How many variants each seed draws")->capture_default_str();
  app.add_option("--codegen", options.codegen, "Compare this variant alone, written as in LOCKSTEP_CODEGEN");
  app.add_option("--oracle", options.oracle, "Take the right results from this ICD library")->check(CLI::ExistingFile);
  app.add_flag("--check", options.check, "Run the variants under the checker, which must find nothing");
  app.add_flag("--plant", options.plant, "Plant faults, and compare the checker with Oclgrind")->needs("--oracle");
  app.add_option("--launch", options.launchFolder, "Run the one kernel in this folder")->group("");
  app.add_option("--build", options.build, "More build options, such as -g");
  app.add_option("--spirv", options.spirv, "Run the variants from the SPIR-V of this command, such as 'clang-22 -O2'")
      ->excludes("--check", "--plant");
  app.add_flag("--print", options.print, "Print each kernel before it runs");
  app.add_flag("--brief", options.brief, "Give one line for each failure, and do not shrink it");
  CLI11_PARSE(app, argc, argv);
  if (!options.launchFolder.empty()) {
    lockstep::differential::launchFrom(options.launchFolder);
    return 0;
  }

  lockstep::differential::Tally tally;
  uint64_t failures = 0;
  for (uint64_t done = 1; done <= options.count; ++done) {
    failures += !passes(options, options.first + done - 1, tally);
    if (done % 100 != 0 && done != options.count) continue;
    std::printf("%" PRIu64 " of %" PRIu64 " seeds failed\n", failures, done);
  }
  for (const auto& [kind, seeds] : tally) std::printf("%s in %d seeds\n", kind.c_str(), seeds);
  return failures == 0 ? 0 : 1;
}
