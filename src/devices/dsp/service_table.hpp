// How a function of the runtime becomes a service that generated code can call.
#pragma once

#include <algorithm>
#include <span>

#include "devices/dsp/running_kernel.hpp"

namespace lockstep {

struct Service {
  std::string_view name;
  void* entry;
};

/// A name as a template argument.
template <size_t Size>
struct ServiceName {
  consteval ServiceName(const char (&literal)[Size]) { std::copy_n(literal, Size, text.begin()); }
  std::array<char, Size> text{};
};

template <class T>
const void* pointerOrNull([[maybe_unused]] T argument) {
  if constexpr (std::is_pointer_v<T>) return argument;
  return nullptr;
}

template <ServiceName Name, class Signature, auto Body>
struct ServiceEntry;

/// Exceptions cannot pass through generated code, so one that `Body` throws ends the kernel with a jump.
template <ServiceName Name, class Result, class... Arguments, auto Body>
struct ServiceEntry<Name, Result(Arguments...), Body> {
  static Result call(Arguments... arguments) noexcept {
    RunningKernel& kernel = RunningKernel::current();
    if (CoreChecks* checks = kernel.checks()) checks->bindArguments({pointerOrNull(arguments)...});
    try {
      return Body(kernel, arguments...);
    } catch (const std::exception&) {
      kernel.noteFailure(Name.text.data());
    }
    kernel.leave();
  }
};

/// `body` takes the RunningKernel, and then the arguments that the headers in protocol/ti give `name`.
#define SERVICE(name, ...)                                                                   \
  Service {                                                                                  \
    #name, reinterpret_cast<void*>(ServiceEntry<#name, decltype(::name), __VA_ARGS__>::call) \
  }

/// EdmaMgr, and the copies of dsp.h.
std::span<const Service> edmaServices();
std::span<const Service> heapServices();
/// The core's number, clock and caches, and the ways to end a kernel.
std::span<const Service> coreServices();

}  // namespace lockstep
