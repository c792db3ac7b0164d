// What every entry point is made of: handles become objects, and exceptions become error codes.
// Entry points are defined in the global namespace, as CL/cl.h declares them; api/dispatch.cpp lists them.
#pragma once

#include <source_location>

#include "core/error.hpp"
#include "core/object.hpp"

namespace lockstep {

/// The T behind `handle`, or null. A subclass such as Buffer tells its objects by a static `includes`.
template <class T>
T* tryUnwrap(typename T::HandleType handle) {
  Object* object = Object::fromHandle(handle);
  if (object == nullptr || object->kind != T::kKind) return nullptr;
  if constexpr (requires { &T::includes; }) {
    if (!T::includes(*static_cast<typename T::Base*>(object))) return nullptr;
  }
  return static_cast<T*>(object);
}

[[noreturn]] void failOnHandle(cl_int code, const void* handle, ObjectKind wanted);

template <class T>
T& unwrap(typename T::HandleType handle, cl_int code = T::kInvalidCode) {
  T* object = tryUnwrap<T>(handle);
  if (object == nullptr) failOnHandle(code, handle, T::kKind);
  return *object;
}

/// Gives the application a reference to `object`.
template <class T>
auto handOut(const Ref<T>& object) {
  object->retainForApplication();
  return object->handle();
}

namespace api {

/// Inside a catch block: reports the exception in flight, and returns its code.
cl_int refuse(const void* subject, const std::source_location& entryPoint) noexcept;

/// Runs the body of an entry point. A refusal is reported to the context of `subject`, which is any handle or null.
template <class Body>
cl_int call(const void* subject, Body&& body, std::source_location entryPoint = std::source_location::current()) {
  try {
    body();
    return CL_SUCCESS;
  } catch (const std::exception&) {
    return refuse(subject, entryPoint);
  }
}

/// The same for an entry point that returns a pointer or a handle as it is, and its code through `status`.
template <class Body>
auto produce(const void* subject, cl_int* status, Body&& body,
             std::source_location entryPoint = std::source_location::current()) {
  decltype(body()) result = nullptr;
  const cl_int code = call(subject, [&] { result = body(); }, entryPoint);
  if (status != nullptr) *status = code;
  return result;
}

/// The same for an entry point that makes an object; `body` returns a Ref to it.
template <class Body>
auto create(const void* subject, cl_int* status, Body&& body,
            std::source_location entryPoint = std::source_location::current()) {
  return produce(subject, status, [&] { return handOut(body()); }, entryPoint);
}

template <class T>
cl_int retain(typename T::HandleType handle, std::source_location entryPoint = std::source_location::current()) {
  return call(handle, [&] { unwrap<T>(handle).retainForApplication(); }, entryPoint);
}

template <class T>
cl_int release(typename T::HandleType handle, std::source_location entryPoint = std::source_location::current()) {
  const auto body = [&] {
    require(unwrap<T>(handle).releaseForApplication(), T::kInvalidCode, "the object has been released already");
  };
  return call(handle, body, entryPoint);
}

template <class T, class Handle = typename T::HandleType>
cl_int onDestruction(Handle handle, void(CL_CALLBACK* callback)(Handle, void*), void* userData,
                     std::source_location entryPoint = std::source_location::current()) {
  const auto body = [&] {
    T& object = unwrap<T>(handle);
    require(callback != nullptr, CL_INVALID_VALUE, "the callback is null");
    object.destructorCallbacks().add([=] { callback(handle, userData); });
  };
  return call(handle, body, entryPoint);
}

}  // namespace api
}  // namespace lockstep
