#include "compiler/codegen/shared_object.hpp"

#include <lld/Common/CommonLinkerContext.h>
#include <lld/Common/Driver.h>
#include <llvm/Object/ObjectFile.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compiler/build_error.hpp"

LLD_HAS_DRIVER(elf)

using namespace llvm;

namespace lockstep {
namespace {

/// LLVM turns loops and large copies into calls to these.
constexpr std::array kLibcSymbols = {"memcpy", "memmove", "memset", "memcmp", "bcmp", "strlen", "wcslen"};

void checkUndefinedSymbols(std::string_view object) {
  const auto file = cantFail(object::ObjectFile::createObjectFile(MemoryBufferRef(object, "")));
  for (const object::SymbolRef& symbol : file->symbols()) {
    const StringRef name = cantFail(symbol.getName());
    if ((cantFail(symbol.getFlags()) & object::SymbolRef::SF_Undefined) != 0 && !is_contained(kLibcSymbols, name)) {
      throw BuildError("the kernel needs '" + name.str() + "', which the device does not provide");
    }
  }
}

int checked(int descriptor) {
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), "the linker cannot open a file");
  return descriptor;
}

class MemoryFile {
 public:
  MemoryFile() : descriptor_(checked(memfd_create("lockstep", MFD_CLOEXEC))) {}
  MemoryFile(const MemoryFile&) = delete;
  MemoryFile& operator=(const MemoryFile&) = delete;
  ~MemoryFile() { close(descriptor_); }

  int descriptor() const { return descriptor_; }
  std::string path() const { return "/proc/self/fd/" + std::to_string(descriptor_); }

 private:
  int descriptor_;
};

/// LLD writes to a path only by renaming a neighbouring file, so its output is taken from standard output.
void runLld(const MemoryFile& input, const MemoryFile& output) {
  std::string errors;
  raw_string_ostream log(errors);
  const int standardOutput = checked(dup(STDOUT_FILENO));
  dup2(output.descriptor(), STDOUT_FILENO);
  // Each segment costs the loader a system call.
  const bool done = lld::elf::link({"ld.lld", "-shared", "-Bsymbolic", "--threads=1", "--no-rosegment", "-znorelro",
                                    "--hash-style=gnu", "-o", "-", input.path().c_str()},
                                   log, log, /*exitEarly=*/false, /*disableOutput=*/false);
  lld::CommonLinkerContext::destroy();
  dup2(standardOutput, STDOUT_FILENO);
  close(standardOutput);
  if (!done) throw BuildError(errors);
}

}  // namespace

std::string linkSharedObject(std::string_view object) {
  checkUndefinedSymbols(object);
  const MemoryFile input;
  const MemoryFile output;
  raw_fd_ostream(input.descriptor(), /*shouldClose=*/false, /*unbuffered=*/true) << object;
  runLld(input, output);
  const auto linked = MemoryBuffer::getOpenFile(output.descriptor(), "", UINT64_MAX);
  if (!linked) throw std::system_error(linked.getError());
  return (*linked)->getBuffer().str();
}

}  // namespace lockstep
