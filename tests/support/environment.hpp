// Keeps tests apart from the machine's other platforms and from the user's files.
#pragma once

#include <string>

namespace lockstep::test {

/// The root of the build tree, which has the layout of an install.
std::string buildFolder();

/// A new, empty folder, removed with its contents at the end of its life.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::string& path() const { return path_; }

  /// Creates a file and any folders above it, and returns its path.
  std::string write(const std::string& name, const std::string& contents) const;

 private:
  std::string path_;
};

/// Shows the loader this build's library alone, and keeps the kernel cache in `cache`. Call before any OpenCL call.
/// The devices are those of LOCKSTEP_TEST_DEVICES, or else the CPU.
void useThisBuild(const TemporaryFolder& cache);

/// Whether the first of those is a GPU.
bool testsGpu();

/// That of the first device.
inline int subGroupSize() {
  return testsGpu() ? 32 : 16;
}

struct CommandResult {
  int status = 0;      ///< the exit status, or 128 plus the signal that ended the command
  std::string output;  ///< stdout and stderr together
};

CommandResult runShell(const std::string& command);

}  // namespace lockstep::test
