// TI's C compiler, as far as it makes objects to link into kernels, as a front on the compiler program.
#include <cstdlib>
#include <iostream>
#include <stdexcept>

#include "tools/ti/dsp_compiler.hpp"

namespace lockstep::tools {
namespace {

constexpr const char* kHelp = R"(Usage: cl6x [OPTIONS] FILE.c...

Compiles plain C for Lockstep's DSP device, and writes each FILE.obj in the current folder. Name the object to clocl, or
in the options of clBuildProgram. It holds no C66x machine code.

  -D, --define=NAME[=VALUE]
  -U, --undefine=NAME
  -I, --include_path=FOLDER
  -fe, --output_file=FILE
  -fr, --obj_directory=FOLDER
  -g, --symdebug:dwarf
  -pdw, --no_warnings
  -pdew, --emit_warnings_as_errors
  -h, --help
  -version, --compiler_revision

Other options, such as -mv6600, --abi=eabi, -o3 and --omp, are ignored.
)";

struct Settings {
  std::vector<std::filesystem::path> sources;
  std::vector<std::string> options;
  std::filesystem::path outputFile;
  std::filesystem::path outputFolder = ".";
  bool printsHelp = false;
  bool printsVersion = false;
};

void takeArgument(Arguments& arguments, Settings& settings) {
  if (const auto macro = arguments.takeValue({"-D", "-d", "--define"})) {
    settings.options.push_back("-D" + *macro);
  } else if (const auto name = arguments.takeValue({"-U", "-u", "--undefine"})) {
    settings.options.push_back("-U" + *name);
  } else if (const auto headers = arguments.takeValue({"-I", "-i", "--include_path"})) {
    settings.options.push_back("-I" + *headers);
  } else if (const auto file = arguments.takeValue({"-fe", "--output_file"})) {
    settings.outputFile = *file;
  } else if (const auto folder = arguments.takeValue({"-fr", "--obj_directory"})) {
    settings.outputFolder = *folder;
  } else if (arguments.takeFlag({"-g", "--symdebug:dwarf"})) {
    settings.options.emplace_back("-g");
  } else if (arguments.takeFlag({"-pdw", "--no_warnings"})) {
    settings.options.emplace_back("-w");
  } else if (arguments.takeFlag({"-pdew", "--emit_warnings_as_errors"})) {
    settings.options.emplace_back("-Werror");
  } else if (arguments.takeFlag({"-h", "--help"})) {
    settings.printsHelp = true;
  } else if (arguments.takeFlag({"-version", "--version", "--compiler_revision"})) {
    settings.printsVersion = true;
  } else if (arguments.takeFlag({"-z", "--run_linker"})) {
    throw std::runtime_error("there is no linker here; name the objects to clocl");
  } else if (arguments.front().starts_with("--preinclude")) {
    throw std::runtime_error("--preinclude is not supported; include the header in the source");
  } else if (arguments.front().starts_with('-')) {
    arguments.take();
  } else {
    settings.sources.emplace_back(arguments.take());
  }
}

bool run(Arguments arguments) {
  Settings settings;
  while (!arguments.empty()) takeArgument(arguments, settings);
  if (settings.printsHelp || settings.printsVersion) {
    std::cout << (settings.printsHelp ? kHelp : "cl6x of Lockstep " LOCKSTEP_VERSION "\n");
    return true;
  }
  if (settings.sources.empty()) throw std::runtime_error("no .c file is named; see cl6x --help");
  if (settings.sources.size() > 1 && !settings.outputFile.empty()) {
    throw std::runtime_error("--output_file takes one source");
  }
  bool succeeded = true;
  for (const std::filesystem::path& source : settings.sources) {
    if (source.extension() != ".c") {
      throw std::runtime_error(source.string() + " is no .c file; assembly and C++ cannot be compiled for the DSP");
    }
    const std::filesystem::path output =
        settings.outputFile.empty() ? source.filename().replace_extension(".obj") : settings.outputFile;
    succeeded &=
        compileForDsp({.source = source, .output = settings.outputFolder / output, .options = settings.options});
  }
  return succeeded;
}

}  // namespace
}  // namespace lockstep::tools

int main(int argc, char** argv) try {
  return lockstep::tools::run({argc, argv}) ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (const std::exception& error) {
  std::cerr << "cl6x: " << error.what() << '\n';
  return EXIT_FAILURE;
}
