// Compares variants of random kernels, bit for bit. See docs/testing.md.
#include <CLI/CLI.hpp>

#include <cinttypes>
#include <cstdio>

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
  bool print = false;
  bool brief = false;
};

std::vector<Target> targetsFor(const Options& options, uint64_t seed, const Scenario& scenario) {
  std::vector<Target> targets = options.codegen.empty() ? chooseTargets(seed, scenario, options.variants)
                                                        : std::vector{gangOfOneFor(options.codegen), {options.codegen}};
  if (!options.oracle.empty()) targets.insert(targets.begin(), {.library = options.oracle});
  return targets;
}

void showShrunk(const Scenario& scenario, const Target& reference, Failure failure) {
  std::vector<Target> targets = {reference};
  if (failure.target.name() != reference.name()) targets.push_back(failure.target);
  const Scenario shrunk = shrink(scenario, [&](const Scenario& candidate) {
    const std::optional<Failure> again = findFailure(candidate, targets);
    if (!again || again->kind != failure.kind || again->target.name() != failure.target.name()) return false;
    failure = *again;
    return true;
  });
  std::printf("%s%s\n", describe(shrunk).c_str(), failure.detail.c_str());
}

bool passes(const Options& options, uint64_t seed) {
  const Scenario scenario = generate(seed, options.oracle.empty() ? Dialect::Full : Dialect::Portable);
  if (options.print) std::puts(describe(scenario).c_str());
  const std::vector<Target> targets = targetsFor(options, seed, scenario);
  const std::optional<Failure> failure = findFailure(scenario, targets);
  if (!failure) return true;

  std::string command = fill("$0 $1", {options.program, seed});
  if (!failure->target.codegen.empty()) command += " --codegen " + failure->target.codegen;
  if (!options.oracle.empty()) command += " --oracle " + options.oracle;
  std::printf("%s  # %s\n", command.c_str(), failure->kind.c_str());
  if (!options.brief) showShrunk(scenario, targets.front(), *failure);
  return false;
}

}  // namespace

}  // namespace lockstep::differential

int main(int argc, char** argv) {
  lockstep::differential::Options options{.program = argv[0]};
  CLI::App app("Runs random kernels in several variants, and compares each with a gang of one.");
  app.add_option("first", options.first, "The first seed")->required();
  app.add_option("count", options.count, "How many seeds to run")->capture_default_str();
  app.add_option("--variants", options.variants, "How many variants each seed draws")->capture_default_str();
  app.add_option("--codegen", options.codegen, "Compare this variant alone, written as in LOCKSTEP_CODEGEN");
  app.add_option("--oracle", options.oracle, "Take the right results from this ICD library")->check(CLI::ExistingFile);
  app.add_flag("--print", options.print, "Print each kernel before it runs");
  app.add_flag("--brief", options.brief, "Give one line for each failure, and do not shrink it");
  CLI11_PARSE(app, argc, argv);

  uint64_t failures = 0;
  for (uint64_t done = 1; done <= options.count; ++done) {
    failures += !passes(options, options.first + done - 1);
    if (done % 100 != 0 && done != options.count) continue;
    std::printf("%" PRIu64 " of %" PRIu64 " seeds failed\n", failures, done);
  }
  return failures == 0 ? 0 : 1;
}
