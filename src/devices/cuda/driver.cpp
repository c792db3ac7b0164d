#include "devices/cuda/driver.hpp"

#include <dlfcn.h>

#include "core/error.hpp"

namespace lockstep::cuda {
namespace {

void* openLibrary() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) fail(CL_DEVICE_NOT_FOUND, "NVIDIA's driver cannot be opened (", dlerror(), ")");
  return library;
}

}  // namespace

void* findEntry(const char* name) {
  static void* const library = openLibrary();
  void* entry = dlsym(library, name);
  require(entry != nullptr, CL_DEVICE_NOT_FOUND, "NVIDIA's driver is too old: it lacks ", name);
  return entry;
}

const Driver& driver() {
  static const Driver entries;
  return entries;
}

std::string describe(Result result) {
  const char* text = nullptr;
  driver().errorText(result, &text);
  return (text != nullptr ? text : "unknown") + (" (CUDA error " + std::to_string(static_cast<int>(result)) + ')');
}

void check(Result result, const char* call) {
  if (result == Result::Success) return;
  fail(result == Result::OutOfMemory ? CL_MEM_OBJECT_ALLOCATION_FAILURE : CL_OUT_OF_RESOURCES, call,
       " failed: ", describe(result));
}

}  // namespace lockstep::cuda
