#include <cstdlib>
#include <iostream>
#include <regex>
#include <stdexcept>

#include "tools/commands.hpp"
#include "tools/install.hpp"

namespace lockstep::tools {

constexpr const char* kDeviceNames = "{cpu,gpu,gpu:NUMBER,cpu-as-gpu,dsp,dsp:CHIP}";

void addDeviceOption(CLI::App& command) {
  const auto select = [](const std::string& devices) { setenv("LOCKSTEP_DEVICES", devices.c_str(), 1); };
  const auto check = [](const std::string& devices) {
    const std::string name = "(cpu|cpu-as-gpu|gpu(:[0-9]+)?|dsp(:[[:alnum:]]+)?)";
    if (std::regex_match(devices, std::regex(name + "(," + name + ")*"))) return std::string();
    return devices + " is not among " + kDeviceNames;
  };
  command.add_option_function<std::string>("--device", select, "The devices to offer, separated by commas")
      ->check(CLI::Validator(check, kDeviceNames));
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
  lockstep::tools::addCheckCommand(app);
  lockstep::tools::addProfileCommand(app);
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
