// TI's offline compiler for kernels, as a front on the compiler program.
#include <algorithm>
#include <cctype>
#include <fstream>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <stdexcept>

#include "protocol/build_options.hpp"
#include "tools/ti/dsp_compiler.hpp"

namespace lockstep::tools {
namespace {

constexpr int kFailure = 255;

constexpr const char* kHelp = R"(Usage: clocl [OPTIONS] FILE.cl [OBJECTS]

Compiles FILE.cl for Lockstep's DSP device, links the objects that cl6x has made, and writes FILE.out in the current
folder. That is a binary for clCreateProgramWithBinary, and holds no C66x machine code.

  -t, --txt      Also write FILE.dsp_h, which defines FILE_dsp_bin[] and FILE_dsp_bin_len
  -l, --lib      Compile without linking
  -a, --alias    Buffer arguments may overlap
  -g, --debug    For gdb: as -g -cl-opt-disable for clBuildProgram
  -v, --verbose  Print the compiler's command line
  -h, --help
      --version
  -D, -U, -I, -w, -Werror, -cl-*   As for clBuildProgram

Other options, -k and -s among them, are ignored.
)";

struct Settings {
  DspCompilation compilation;
  bool writesHeader = false;
  bool printsHelp = false;
  bool printsVersion = false;
};

void addFile(const std::filesystem::path& file, DspCompilation& compilation) {
  const std::string extension = file.extension();
  if (extension == ".cl" || extension == ".clc") {
    if (compilation.source.empty()) compilation.source = file;
    return;
  }
  // A make rule passes all its prerequisites, so sources and headers arrive here too.
  if (std::ranges::count(kLinkInputSuffixes, extension) != 0) compilation.options.push_back(file);
}

void takeArgument(Arguments& arguments, Settings& settings) {
  std::vector<std::string>& options = settings.compilation.options;
  const std::string_view word = arguments.front();
  if (arguments.takeFlag({"-t", "--txt"})) {
    settings.writesHeader = true;
  } else if (arguments.takeFlag({"-l", "--lib"})) {
    settings.compilation.link = false;
  } else if (arguments.takeFlag({"-a", "--alias"})) {
    options.emplace_back("-a");
  } else if (arguments.takeFlag({"-g", "--debug"})) {
    options.insert(options.end(), {"-g", "-cl-opt-disable"});
  } else if (arguments.takeFlag({"-v", "--verbose"})) {
    settings.compilation.verbose = true;
  } else if (arguments.takeFlag({"-h", "--help"})) {
    settings.printsHelp = true;
  } else if (arguments.takeFlag({"--version"})) {
    settings.printsVersion = true;
  } else if (const auto value = arguments.takeValue({"-D", "-U", "-I"})) {
    options.push_back(std::string(word.substr(0, 2)) + *value);
  } else if (word == "-w" || word == "-Werror" || word.starts_with("-cl-")) {
    options.push_back(arguments.take());
  } else if (word.starts_with('-')) {
    arguments.take();
  } else {
    addFile(arguments.take(), settings.compilation);
  }
}

std::string identifierFor(std::string stem) {
  std::ranges::replace_if(stem, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return std::isdigit(stem.front()) != 0 ? '_' + stem : stem;
}

void writeHeader(const std::filesystem::path& binary, const std::filesystem::path& header) {
  constexpr size_t kBytesInLine = 14;
  const std::string stem = binary.stem();
  const std::string name = identifierFor(stem) + "_dsp_bin";
  if (!name.starts_with(stem)) std::cerr << "clocl: " << stem << " is no identifier, so the array is " << name << '\n';

  std::ifstream input(binary, std::ios::binary);
  const std::vector<unsigned char> bytes(std::istreambuf_iterator<char>(input), {});
  std::ofstream text(header);
  text << "unsigned int " << name << "_len = " << bytes.size() << ";\nchar " << name << "[] = {";
  // A character literal fits a char of either sign, where a number above 0x7f is a narrowing error.
  text << std::hex << std::setfill('0');
  for (size_t i = 0; i < bytes.size(); ++i) {
    text << (i % kBytesInLine == 0 ? "\n  " : " ") << "'\\x" << std::setw(2) << unsigned{bytes[i]} << "',";
  }
  if (input && (text << "\n};\n").flush()) return;
  if (is_regular_file(header)) remove(header);
  throw std::runtime_error("cannot write " + header.string());
}

bool run(Arguments arguments) {
  Settings settings;
  while (!arguments.empty()) takeArgument(arguments, settings);
  if (settings.printsHelp || settings.printsVersion) {
    std::cout << (settings.printsHelp ? kHelp : "clocl of Lockstep " LOCKSTEP_VERSION "\n");
    return true;
  }
  DspCompilation& compilation = settings.compilation;
  if (compilation.source.empty()) throw std::runtime_error("no .cl file is named; see clocl --help");
  compilation.output = (std::filesystem::path(".") / compilation.source.filename()).replace_extension(".out");
  const auto header = std::filesystem::path(compilation.output).replace_extension(".dsp_h");
  if (settings.writesHeader) remove(header);
  if (!compileForDsp(compilation)) return false;
  if (settings.writesHeader) writeHeader(compilation.output, header);
  return true;
}

}  // namespace
}  // namespace lockstep::tools

int main(int argc, char** argv) try {
  return lockstep::tools::run({argc, argv}) ? 0 : lockstep::tools::kFailure;
} catch (const std::exception& error) {
  std::cerr << "clocl: " << error.what() << '\n';
  return lockstep::tools::kFailure;
}
