#include "compiler/programs/compile_command.hpp"

#include <CLI/CLI.hpp>

#include "compiler/codegen/machine_code.hpp"
#include "compiler/codegen/program_listing.hpp"
#include "compiler/programs/file_steps.hpp"

namespace lockstep {
namespace {

struct Settings {
  std::string file;
  std::string options;
  std::string target = "cpu";
  std::string emit = "binary";
  std::string output;
};

std::string targetComplaint(const std::string& target) {
  if (target == "cpu" || target == "dsp" || isGpu(target)) return "";
  return target + " is neither cpu, dsp nor a GPU architecture such as sm_90";
}

bool run(const Settings& settings) {
  // A binary names no architecture, but a mistaken one should not pass.
  if (isGpu(settings.target)) Machine::get(GpuTarget{settings.target}, llvm::CodeGenOptLevel::Default);
  std::string result = buildFile(settings.file, settings.options, settings.target, settings.emit != "object");
  if (result.empty()) return false;
  if (settings.emit == "llvm" || settings.emit == "asm") {
    const Listing kind = settings.emit == "llvm" ? Listing::Ir : Listing::Assembly;
    result = isGpu(settings.target) ? listProgram(result, GpuTarget{settings.target}, kind)
                                    : listProgram(result, CpuTarget{}, kind);
  }
  writeOutput(settings.output == "-" ? "" : settings.output, result);
  return true;
}

}  // namespace

int runCompileCommand(int count, char** arguments) {
  CLI::App command("Compile an OpenCL C file. No device is needed.", "lockstep compile");
  Settings settings;
  command
      .add_option("FILE", settings.file,
                  "OpenCL C source, a .clcpp file of C++ for OpenCL, or for the DSP a .c file of plain C")
      ->required()
      ->check(CLI::ExistingFile);
  command.add_option("-o", settings.output, "Where to write the result; - for standard output")->required();
  command.add_option("--target", settings.target, "cpu, dsp, or a GPU architecture such as sm_90")
      ->check(targetComplaint)
      ->capture_default_str();
  command
      .add_option("--emit", settings.emit,
                  "A program binary, one not yet linked, or the optimized IR or assembly of all kernels")
      ->check(CLI::IsMember({"binary", "object", "llvm", "asm"}))
      ->capture_default_str();
  command.add_option("--options", settings.options, "Build options, as for clBuildProgram");
  CLI11_PARSE(command, count, arguments);
  return statusOf([&] { return run(settings); });
}

}  // namespace lockstep
