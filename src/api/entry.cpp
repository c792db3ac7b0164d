#include "api/entry.hpp"

#include "core/context.hpp"

namespace lockstep {
namespace {

/// The name alone, from a function's signature.
std::string_view functionName(std::string_view signature) {
  signature = signature.substr(0, signature.find('('));
  return signature.substr(signature.find_last_of(" *") + 1);
}

}  // namespace

void failOnHandle(cl_int code, const void* handle, ObjectKind wanted) {
  if (handle == nullptr) fail(code, "the ", nameOf(wanted), " is null");
  const Object* object = Object::fromHandle(handle);
  if (object == nullptr) fail(code, "the ", nameOf(wanted), " has been released, or is not one of this platform");
  if (object->kind == wanted) fail(code, "a buffer stands where an image is needed, or an image for a buffer");
  fail(code, "a handle of the kind '", nameOf(object->kind), "' stands for the ", nameOf(wanted));
}

cl_int api::refuse(const void* subject, const std::source_location& entryPoint) noexcept {
  const Error error = currentError();
  const Object* object = Object::fromHandle(subject);
  reportError(object != nullptr ? object->owningContext() : nullptr, functionName(entryPoint.function_name()), error);
  return error.code();
}

}  // namespace lockstep
