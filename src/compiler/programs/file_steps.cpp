#include "compiler/programs/file_steps.hpp"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <sstream>

#include "compiler/build_error.hpp"
#include "compiler/frontend/build_program.hpp"
#include "protocol/dialect.hpp"

namespace lockstep {
namespace {

/// A binary names no device, so it may use as much local memory as any of its kind has.
DeviceDialect dialectOf(const std::string& target) {
  constexpr uint64_t kMostLocalBytesOfAnyGpu = 227U << 10;
  constexpr uint64_t kMostLocalBytesOfAnyDsp = 832U << 10;
  if (target == "dsp") return dspDialect(kMostLocalBytesOfAnyDsp);
  return isGpu(target) ? gpuDialect(kMostLocalBytesOfAnyGpu) : cpuDialect();
}

}  // namespace

bool isGpu(const std::string& target) {
  return target.starts_with("sm_");
}

std::string buildFile(const std::string& file, const std::string& options, const std::string& target, bool link) {
  std::ifstream input(file, std::ios::binary);
  if (!input) throw BuildError("cannot read " + file);
  std::ostringstream source;
  source << input.rdbuf();
  std::ostringstream allOptions;
  if (file.ends_with(".clcpp")) allOptions << "-cl-std=CLC++ ";
  allOptions << options << " -I " << std::filesystem::absolute(file).parent_path();
  const bool isPlainC = target == "dsp" && file.ends_with(".c");
  ProgramReply program = answer(CompileRequest{.source = source.str(),
                                               .options = allOptions.str(),
                                               .workingDirectory = std::filesystem::current_path(),
                                               .dialect = dialectOf(target),
                                               .link = link && !isPlainC,
                                               .language = isPlainC ? SourceLanguage::PlainC : SourceLanguage::OpenClC,
                                               .sourceName = file,
                                               .keepLines = target == "dsp"});
  std::cerr << program.log;
  return std::move(program.binary);
}

void writeOutput(const std::string& path, const std::string& bytes) {
  std::ofstream file;
  if (!path.empty()) file.open(path, std::ios::binary);
  if (!((path.empty() ? std::cout : file) << bytes).flush()) throw BuildError("cannot write " + path);
}

int statusOf(const std::function<bool()>& work) {
  try {
    return work() ? EXIT_SUCCESS : EXIT_FAILURE;
  } catch (const BuildError& error) {
    std::cerr << "error: " << error.what() << "\n";
    return EXIT_FAILURE;
  }
}

}  // namespace lockstep
