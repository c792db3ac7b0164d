#include "compiler/spirv/run_translator.hpp"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/raw_ostream.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "compiler/build_error.hpp"

using namespace llvm;

namespace lockstep {
namespace {

/// Ends a translator that a module has sent into an endless loop. The largest modules take a few seconds.
constexpr rlimit kProcessorSeconds{120, 120};
constexpr rlimit kNoCoreFile{0, 0};

class MemoryFile {
 public:
  explicit MemoryFile(StringRef contents = {}) : descriptor_(memfd_create("spirv", MFD_CLOEXEC)) {
    if (descriptor_ < 0) throw BuildError("there is no memory or descriptor left for the SPIR-V translator");
    raw_fd_ostream(descriptor_, /*shouldClose=*/false) << contents;
  }
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  /// It holds in a child too, until that starts its program.
  [[nodiscard]] std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

  [[nodiscard]] std::string contents() const {
    const auto buffer = MemoryBuffer::getFile(path());
    return buffer ? (*buffer)->getBuffer().str() : "";
  }

 private:
  int descriptor_;
};

}  // namespace

std::string runTranslator(const std::string& translator, const std::string& module) {
  const MemoryFile input(module);
  const MemoryFile output;
  const MemoryFile messages;
  std::string failure;
  const sys::ProcessInfo process = sys::ExecuteNoWait(
      translator,
      {translator, "-r", "--spirv-target-env=CL2.0", "--spirv-gen-kernel-arg-name-md", "/proc/self/fd/0", "-o", "-"},
      std::nullopt, {input.path(), output.path(), messages.path()}, 0, &failure);
  if (process.Pid != sys::ProcessInfo::InvalidPid) {
    prlimit(process.Pid, RLIMIT_CORE, &kNoCoreFile, nullptr);
    prlimit(process.Pid, RLIMIT_CPU, &kProcessorSeconds, nullptr);
    if (sys::Wait(process, std::nullopt, &failure).ReturnCode == 0) return output.contents();
  }
  // What follows is a backtrace, and a plea to report it to LLVM.
  const std::string words = StringRef(messages.contents()).split("PLEASE submit").first.trim().str();
  throw BuildError(translator + " could not translate the SPIR-V module" +
                   (failure.empty() ? "" : " (" + failure + ")") + (words.empty() ? "" : ": " + words));
}

}  // namespace lockstep
