#include "api/entry.hpp"

#include "core/context.hpp"

namespace lockstep {
namespace {

const char* describe(ObjectKind kind) {
  switch (kind) {
    case ObjectKind::Platform: return "platform";
    case ObjectKind::Device: return "device";
    case ObjectKind::Context: return "context";
    case ObjectKind::Queue: return "queue";
    case ObjectKind::Event: return "event";
    case ObjectKind::Memory: return "memory object";
    case ObjectKind::Sampler: return "sampler";
    case ObjectKind::Program: return "program";
    case ObjectKind::Kernel: return "kernel";
    case ObjectKind::Destroyed: break;
  }
  return "destroyed object";
}

/// The name alone, from a function's signature.
std::string_view nameOf(std::string_view signature) {
  signature = signature.substr(0, signature.find('('));
  return signature.substr(signature.find_last_of(" *") + 1);
}

}  // namespace

void failOnHandle(cl_int code, const void* handle, ObjectKind wanted) {
  if (handle == nullptr) fail(code, "the ", describe(wanted), " is null");
  const Object* object = Object::fromHandle(handle);
  if (object == nullptr) fail(code, "the ", describe(wanted), " has been released, or is not one of this platform");
  if (object->kind == wanted) fail(code, "a buffer stands where an image is needed, or an image for a buffer");
  fail(code, "a handle of the kind '", describe(object->kind), "' stands for the ", describe(wanted));
}

cl_int api::refuse(const void* subject, const std::source_location& entryPoint) noexcept {
  const Error error = currentError();
  const Object* object = Object::fromHandle(subject);
  reportError(object != nullptr ? object->owningContext() : nullptr, nameOf(entryPoint.function_name()), error);
  return error.code();
}

}  // namespace lockstep
