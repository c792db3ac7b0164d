#include "support/environment.hpp"

#include <sys/wait.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <system_error>

namespace lockstep::test {

namespace fs = std::filesystem;

std::string buildFolder() {
  return LOCKSTEP_BUILD_FOLDER;
}

TemporaryFolder::TemporaryFolder() : path_(fs::temp_directory_path() / "lockstep-test-XXXXXX") {
  if (mkdtemp(path_.data()) == nullptr) throw std::system_error(errno, std::generic_category(), path_);
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

std::string TemporaryFolder::write(const std::string& name, const std::string& contents) const {
  const fs::path file = fs::path(path_) / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << contents;
  return file;
}

void useThisBuild(const TemporaryFolder& cache) {
  const fs::path icd = cache.write("vendors/lockstep.icd", buildFolder() + "/lib/liblockstep.so\n");
  setenv("OCL_ICD_VENDORS", (icd.parent_path() / "").c_str(), 1);
  unsetenv("OCL_ICD_FILENAMES");
  setenv("XDG_CACHE_HOME", cache.path().c_str(), 1);
  const char* devices = std::getenv("LOCKSTEP_TEST_DEVICES");
  setenv("LOCKSTEP_DEVICES", devices != nullptr ? devices : "cpu", 1);
}

bool testsGpu() {
  const char* devices = std::getenv("LOCKSTEP_TEST_DEVICES");
  return devices != nullptr && std::string_view(devices).starts_with("gpu");
}

CommandResult runShell(const std::string& command) {
  // NOLINTNEXTLINE(bugprone-command-processor): the command is the test's own text
  FILE* pipe = popen(("exec 2>&1; " + command).c_str(), "r");
  if (pipe == nullptr) throw std::system_error(errno, std::generic_category(), command);
  CommandResult result;
  for (int byte = std::fgetc(pipe); byte != EOF; byte = std::fgetc(pipe)) result.output += static_cast<char>(byte);
  const int status = pclose(pipe);
  result.status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return result;
}

}  // namespace lockstep::test
