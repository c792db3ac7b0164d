#include "compiler/programs/variant_command.hpp"

#include <CLI/CLI.hpp>
#include <chrono>

#include "compiler/build_error.hpp"
#include "compiler/codegen/build_variant.hpp"
#include "compiler/codegen/variant_listing.hpp"
#include "compiler/programs/file_steps.hpp"

namespace lockstep {
namespace {

struct Settings {
  std::string file;
  std::string options;
  CpuVariantRequest request;
  std::vector<uint64_t> globalSize;
  std::vector<uint64_t> localSize;
  std::vector<std::string> knownArguments;
  std::vector<uint32_t> gang;
  std::string tier = "quick";
  std::string emit = "asm";
  std::string output;
  bool time = false;
};

void declareOptions(CLI::App& command, Settings& settings) {
  CodeSpec& spec = settings.request.spec;
  const auto addList = [&](const char* name, auto& values, const char* description) {
    command.add_option(name, values, description)->delimiter(',')->allow_extra_args(false);
  };
  command.add_option("FILE", settings.file, "OpenCL C source")->required()->check(CLI::ExistingFile);
  command.add_option("KERNEL", settings.request.kernel, "The kernel's name")->required();
  command.add_option("--options", settings.options, "Build options");
  command.add_option("--tier", settings.tier)->check(CLI::IsMember({"quick", "tuned"}))->capture_default_str();
  command.add_option("--candidate", spec.candidate, "Which of the tuned tier's plans");
  command.add_option("--facts", spec.facts, "LaunchFact bits to assume");
  command.add_option("--checks", spec.checks, "Check bits: what to instrument the kernel for");
  addList("--global", settings.globalSize, "X,Y,Z: a global size to assume");
  addList("--local", settings.localSize, "X,Y,Z: a local size to assume");
  addList("--arg", settings.knownArguments, "NAME=INTEGER: an argument's bits to assume");
  addList("--gang", settings.gang, "LANES,COLUMNS,ROWS: the gang to force");
  command.add_option("--cpu", settings.request.cpu.name,
                     "LLVM's name of a processor, or a GPU architecture such as sm_90; by default the host");
  command.add_option("--emit", settings.emit, "IR before or after lowering, assembly, or the shared object")
      ->check(CLI::IsMember({"input", "llvm", "asm", "so"}))
      ->capture_default_str();
  command.add_option("-o", settings.output, "Where to write it; by default to standard output");
  command.add_flag("--time", settings.time, "Print the time of each phase");
}

void assume(CodeSpec& spec, size_t offset, size_t size, uint64_t value) {
  spec.knownWords.push_back({static_cast<uint32_t>(offset), static_cast<uint32_t>(value)});
  if (size > sizeof(uint32_t)) assume(spec, offset + sizeof(uint32_t), sizeof(uint32_t), value >> 32);
}

void assumeExtent(CodeSpec& spec, size_t offset, std::vector<uint64_t> sizes) {
  if (sizes.empty()) return;
  sizes.resize(std::tuple_size_v<Extent>, 1);
  for (const uint64_t size : sizes) {
    assume(spec, offset, sizeof size, size);
    offset += sizeof size;
  }
}

void assumeArgument(CodeSpec& spec, const KernelInfo& kernel, const std::string& assignment) {
  const size_t equals = assignment.find('=');
  const auto argument = std::ranges::find(kernel.args, assignment.substr(0, equals), &ArgInfo::name);
  int64_t value = 0;
  if (argument == kernel.args.end() || !CLI::detail::lexical_cast(assignment.substr(equals + 1), value)) {
    throw BuildError("--arg " + assignment + " does not give an integer to an argument of the kernel");
  }
  assume(spec, argument->offset, argument->size, value);
}

void completeSpec(Settings& settings) {
  CodeSpec& spec = settings.request.spec;
  spec.tier = settings.tier == "tuned" ? Tier::Tuned : Tier::Quick;
  settings.gang.resize(3);
  spec.forcedGang = {settings.gang[0], settings.gang[1], settings.gang[2]};
  assumeExtent(spec, offsetof(LaunchHeader, globalSize), settings.globalSize);
  assumeExtent(spec, offsetof(LaunchHeader, localSize), settings.localSize);
  const KernelInfo kernel = findKernel(readExecutable(settings.request.binary).info, settings.request.kernel);
  for (const std::string& assignment : settings.knownArguments) assumeArgument(spec, kernel, assignment);
  std::ranges::sort(spec.knownWords, {}, &KnownWord::offset);
}

class Stopwatch {
 public:
  void report(const char* phase) const {
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start_;
    std::fprintf(stderr, "%-16s %8.2f ms\n", phase, time.count());
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

bool run(Settings& settings) {
  Stopwatch stopwatch;
  settings.request.binary = buildFile(settings.file, settings.options, settings.request.cpu.name);
  if (settings.time) stopwatch.report("frontend");
  if (settings.request.binary.empty()) return false;
  completeSpec(settings);

  stopwatch = {};
  // Writes at once, so that the IR is there even if a later phase crashes.
  const auto observe = [&](VariantPhase phase, const auto& module, const Machine& cpu) {
    constexpr std::array kPhases = {"target", "load", "built-ins", "lowering", "code generation", "linking"};
    if (settings.time) stopwatch.report(kPhases.at(static_cast<size_t>(phase)));
    if (phase == VariantPhase::Builtins && settings.emit == "input") writeOutput(settings.output, irListing(module));
    if (phase == VariantPhase::Lowering && settings.emit == "llvm") writeOutput(settings.output, irListing(module));
    if (phase == VariantPhase::Builtins || phase == VariantPhase::Lowering) verifyIr(module);
    if (phase == VariantPhase::Lowering && settings.emit == "asm")
      writeOutput(settings.output, assemblyListing(module, cpu));
    stopwatch = {};
  };
  const auto report = [&](const auto& variant) {
    const auto& [code, traits, log] = variant;
    std::cerr << log;
    if (code.empty()) return false;
    std::cerr << "plan: " << traits.plan << "\n";
    for (const auto& [kind, chain, advice] : traits.remarks) {
      std::cerr << chain.front().file << ':' << chain.front().line << ": " << kind << ": " << advice << '\n';
    }
    if (settings.emit == "so") writeOutput(settings.output, code);
    return true;
  };
  if (!isGpu(settings.request.cpu.name)) return report(answer(settings.request, observe));
  const auto& [binary, kernel, spec, target, sourceFolder] = settings.request;
  return report(answer(GpuVariantRequest{binary, kernel, spec, {target.name}}, observe));
}

}  // namespace

int runVariantCommand(int count, char** arguments) {
  CLI::App program("Lockstep's OpenCL C compiler. The runtime starts it as `lockstep-compiler serve`.");
  program.footer("To run one pass on text IR, see `lockstep-compiler pass --help`.");
  Settings settings;
  declareOptions(*program.require_subcommand(1)->add_subcommand("variant", "Compile one kernel"), settings);
  CLI11_PARSE(program, count, arguments);
  return statusOf([&] { return run(settings); });
}

}  // namespace lockstep
