#include <cstdlib>
#include <filesystem>
#include <iostream>
#include <regex>
#include <stdexcept>

#include "tools/commands.hpp"

namespace lockstep::tools {

void addDeviceOption(CLI::App& command) {
  const auto select = [](const std::string& device) { setenv("LOCKSTEP_DEVICES", device.c_str(), 1); };
  const auto checkNumbered = [](const std::string& device) {
    return std::regex_match(device, std::regex("gpu:[0-9]+")) ? "" : device + " is no gpu:NUMBER";
  };
  const CLI::Validator numberedGpu(checkNumbered, "gpu:NUMBER");
  command.add_option_function<std::string>("--device", select, "The device to offer")
      ->check(CLI::IsMember({"cpu", "gpu", "cpu-as-gpu"}) | numberedGpu);
}

std::string installedFile(const std::string& relativePath) {
  const std::filesystem::path program = std::filesystem::canonical("/proc/self/exe");
  const std::filesystem::path file = program.parent_path().parent_path() / relativePath;
  if (!exists(file)) throw std::runtime_error(file.string() + " is missing");
  return file;
}

void selectThisInstall() {
  const std::string library = installedFile("lib/liblockstep.so");
  // ocl-icd loads a library named by the first variable. The Khronos loader, which CUDA ships, expects a folder there,
  // finds no platform in it, and loads the second.
  setenv("OCL_ICD_VENDORS", library.c_str(), 1);
  setenv("OCL_ICD_FILENAMES", library.c_str(), 1);
  unsetenv("OCL_ICD_DEFAULT_PLATFORM");
}

}  // namespace lockstep::tools

int main(int argc, char** argv) {
  CLI::App app("Lockstep, an OpenCL platform.", "lockstep");
  app.set_version_flag("--version", "lockstep " LOCKSTEP_VERSION);
  app.require_subcommand(1);
  lockstep::tools::addRunCommand(app);
  lockstep::tools::addInfoCommand(app);
  lockstep::tools::addCompileCommand(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error);
  } catch (const std::exception& error) {
    std::cerr << "lockstep: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
