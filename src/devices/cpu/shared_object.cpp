#include "devices/cpu/shared_object.hpp"

#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>

#include <atomic>

#include "core/file_descriptor.hpp"

namespace lockstep {
namespace {

/// dlopen takes a path that it has seen for the object that it loaded then, but descriptors get reused. So each call
/// spells the path in a new way, with a serial number's bits as "./" and "/".
std::string freshPathOf(const FileDescriptor& file) {
  static std::atomic<uint64_t> serial = 0;
  std::string path = "/proc/" + std::to_string(getpid()) + "/fd/";
  for (uint64_t bits = ++serial; bits != 0; bits /= 2) path += bits % 2 != 0 ? "./" : "/";
  return path + std::to_string(file.get());
}

}  // namespace

SharedObject SharedObject::fromFile(const std::string& path) {
  SharedObject object;
  object.handle_.reset(dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL));
  return object;
}

SharedObject SharedObject::fromBytes(std::string_view bytes) {
  const FileDescriptor file(memfd_create("lockstep-kernel", MFD_CLOEXEC));
  return file && file.writeAll(bytes) ? fromFile(freshPathOf(file)) : SharedObject();
}

std::string SharedObject::lastError() {
  const char* message = dlerror();
  return message != nullptr ? message : "no file could be made in memory";
}

void* SharedObject::symbol(const std::string& name) const {
  return dlsym(handle_.get(), name.c_str());
}

void SharedObject::Close::operator()(void* handle) const {
  dlclose(handle);
}

}  // namespace lockstep
