#include "core/spirv_translator.hpp"

#include <unistd.h>

#include <charconv>
#include <filesystem>
#include <sstream>

#include "core/compiler_client.hpp"
#include "core/file_descriptor.hpp"
#include "core/options.hpp"

namespace lockstep {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kNumberedName = "llvm-spirv-";
constexpr unsigned kOldestRelease = 15;
/// Earlier ones lack some instructions of SPIR-V 1.4.
constexpr unsigned kFirstCompleteRelease = 19;
/// The compiler's LLVM reads no bitcode of a later one.
constexpr unsigned kNewestRelease = 22;

bool isProgram(const fs::path& path) {
  std::error_code ignored;
  return access(path.c_str(), X_OK) == 0 && fs::is_regular_file(path, ignored);
}

/// From the first name that has a number, along a chain of links. 0 if none has.
unsigned releaseOf(fs::path path) {
  for (std::error_code noLink; !noLink; path = path.parent_path() / fs::read_symlink(path, noLink)) {
    const std::string name = path.filename();
    unsigned release = 0;
    if (name.starts_with(kNumberedName)) std::from_chars(&name[kNumberedName.size()], &name[name.size()], release);
    if (release != 0) return release;
  }
  return 0;
}

SpirvTranslator describe(const fs::path& program) {
  std::error_code ignored;
  const std::string path = fs::absolute(program, ignored);
  const unsigned release = releaseOf(path);
  if (release != 0 && (release < kOldestRelease || release > kNewestRelease)) {
    return {.shortfall = "no SPIR-V, as " + path + " is not one of llvm-spirv-15 to llvm-spirv-22"};
  }
  SpirvTranslator found{path, identityOfFile(path), SpirvTranslator::kNewestMinorVersion};
  if (release < kFirstCompleteRelease) {
    --found.minorVersion;
    found.shortfall = "no SPIR-V 1.4, which needs llvm-spirv-19 or later; found " + path;
  }
  return found;
}

SpirvTranslator find() {
  if (const std::string& named = options().spirvTranslator; !named.empty()) {
    if (isProgram(named)) return describe(named);
    return {.shortfall = "no SPIR-V, as LOCKSTEP_SPIRV_TRANSLATOR names '" + named + "', which is no program"};
  }
  const fs::path linked = fs::path(compilerPath()).replace_filename("llvm-spirv");
  SpirvTranslator ofBuild = isProgram(linked) ? describe(linked) : SpirvTranslator{};
  if (ofBuild.isFound()) return ofBuild;
  for (unsigned release = kNewestRelease; release >= kOldestRelease; --release) {
    std::istringstream folders(options().searchPath);
    for (std::string folder; std::getline(folders, folder, ':');) {
      const std::string path = folder + '/' + std::string(kNumberedName) + std::to_string(release);
      if (folder.starts_with('/') && isProgram(path)) return describe(path);
    }
  }
  return {.shortfall = "no SPIR-V, which needs llvm-spirv-19 or later on the PATH or in LOCKSTEP_SPIRV_TRANSLATOR"};
}

}  // namespace

const SpirvTranslator& spirvTranslator() {
  static const SpirvTranslator& found = *new SpirvTranslator(find());
  return found;
}

}  // namespace lockstep
