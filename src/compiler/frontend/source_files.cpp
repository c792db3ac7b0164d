#include "compiler/frontend/source_files.hpp"

#include <llvm/ADT/StringSet.h>
#include <llvm/Support/MemoryBuffer.h>

#include "compiler/embedded_files.hpp"

using namespace llvm;

namespace lockstep {
namespace {

class RecordingDisk final : public vfs::ProxyFileSystem {
 public:
  explicit RecordingDisk(std::vector<IncludedFile>& consulted)
      : ProxyFileSystem(vfs::createPhysicalFileSystem()), consulted_(consulted) {}

  ErrorOr<vfs::Status> status(const Twine& path) override {
    record(path.str());
    return ProxyFileSystem::status(path);
  }

  ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine& path) override {
    record(path.str());
    return ProxyFileSystem::openFileForRead(path);
  }

 private:
  void record(const std::string& path) {
    if (path.starts_with("/<") || !seen_.insert(path).second) return;
    const auto status = getUnderlyingFS().status(path);
    if (status && !status->isRegularFile()) return;
    const auto contents = getUnderlyingFS().getBufferForFile(path);
    consulted_.push_back({path, contents ? hashOf((*contents)->getBuffer()) : Hash{}});
  }

  std::vector<IncludedFile>& consulted_;
  StringSet<> seen_;
};

constexpr const char* kSystemHeader = "#pragma clang system_header\n";

std::string prelude(const DeviceDialect& dialect) {
  std::string text = kSystemHeader;
  // Clang has macros only for the extensions and features that it knows, and for some only from OpenCL C 2.0 on.
  const auto define = [&](const std::string& name, const std::string& value = "1") {
    text += "#ifndef " + name + "\n#define " + name + " " + value + "\n#endif\n";
  };
  define("__OPENCL_VERSION__", std::to_string(dialect.openClVersion));
  if (!dialect.tiDsp) define("CL_VERSION_3_1", "310");
  if (is_contained(dialect.features, "__opencl_c_images")) define("__IMAGE_SUPPORT__");
  for (const std::string& extension : dialect.extensions) {
    // This one is another language, and has no macro.
    if (extension != "cl_ext_cxx_for_opencl") define(extension);
  }
  // These come with their extension, under any version.
  for (const std::string& feature : dialect.features) {
    if (feature.starts_with("__opencl_c_integer_dot_product")) define(feature);
  }
  // Some drivers let the first name take 64-bit operands, as only the second does in the standard.
  if (is_contained(dialect.extensions, "cl_khr_int64_base_atomics")) define("atomic_cmpxchg", "atom_cmpxchg");
  if (hasGenericPointersAlways(dialect)) {
    define("__opencl_c_generic_address_space");
    define("__opencl_c_named_address_space_builtins");
  }
  text += "#if defined(__OPENCL_CPP_VERSION__) || __OPENCL_C_VERSION__ >= 200\n";
  for (const std::string& feature : dialect.features) define(feature);
  define("CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE", std::to_string(dialect.maxGlobalVariableBytes));
  return text + "#endif\n#include \"opencl-c-base.h\"\n";
}

}  // namespace

bool hasGenericPointersAlways(const DeviceDialect& dialect) {
  return dialect.tiDsp && is_contained(dialect.features, "__opencl_c_generic_address_space");
}

SourceFiles::SourceFiles(const CompileRequest& request, std::vector<IncludedFile>& consulted) {
  auto overlay = makeIntrusiveRefCnt<vfs::OverlayFileSystem>(makeIntrusiveRefCnt<RecordingDisk>(consulted));
  auto memory = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  overlay->pushOverlay(memory);
  // If the directory is gone, the compiler's own must not stand in for it.
  for (const std::string& directory : {request.workingDirectory, std::string("/")}) {
    if (!overlay->setCurrentWorkingDirectory(directory)) break;
  }

  memory->addFile(kPrelude, 0, MemoryBuffer::getMemBufferCopy(prelude(request.dialect)));
  memory->addFile(kDeclarations, 0,
                  MemoryBuffer::getMemBufferCopy(std::string(kSystemHeader) +
                                                 "#define __ALL_BUILTINS_DECLARED\n#include \"opencl-c.h\"\n"));
  memory->addFile(kVersion31, 0,
                  MemoryBuffer::getMemBufferCopy(std::string(kSystemHeader) +
                                                 "#undef __OPENCL_C_VERSION__\n#define __OPENCL_C_VERSION__ 310\n"));
  memory->addFile("/<lockstep>/opencl-c-base.h", 0, MemoryBuffer::getMemBuffer(openClBaseHeader()));
  memory->addFile("/<lockstep>/opencl-c.h", 0, MemoryBuffer::getMemBuffer(openClFullHeader()));
  if (request.dialect.tiDsp) {
    for (const auto [name, text] : tiHeaders()) {
      memory->addFile(Twine(kTiHeaders) + "/" + name, 0, MemoryBuffer::getMemBuffer(text));
    }
  }
  // The first header of a name wins, as the standard asks.
  for (const auto& [name, text] : request.headers) {
    memory->addFile(Twine(kEmbeddedHeaders) + "/" + name, 0, MemoryBuffer::getMemBuffer(text));
  }
  fileSystem = overlay;
}

}  // namespace lockstep
