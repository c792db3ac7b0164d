// Refusals: an OpenCL error code, and the reason in words.
#pragma once

#include <concepts>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

#include "core/opencl.hpp"

namespace lockstep {

class Error : public std::runtime_error {
 public:
  enum class Volume : uint8_t {
    Quiet,
    Loud,  ///< printed even without LOCKSTEP_LOG, as the code alone would leave the user guessing
  };

  Error(cl_int code, const std::string& reason, Volume volume = Volume::Quiet)
      : std::runtime_error(reason), code_(code), volume_(volume) {}
  cl_int code() const { return code_; }
  bool isLoud() const { return volume_ == Volume::Loud; }

 private:
  cl_int code_;
  Volume volume_;
};

/// A text or a number within a reason. Nothing is formatted unless a check fails.
class ReasonPart {
 public:
  ReasonPart(const char* text) : text_(text) {}
  ReasonPart(std::string_view text) : text_(text) {}
  ReasonPart(const std::string& text) : text_(text) {}
  template <std::integral T>
  ReasonPart(T number) : number_(number), isNumber_(true), isSigned_(std::signed_integral<T>) {}
  std::string str() const;

 private:
  std::string_view text_;
  uint64_t number_ = 0;
  bool isNumber_ = false;
  bool isSigned_ = false;
};

[[noreturn]] void throwError(cl_int code, std::initializer_list<ReasonPart> reason);

/// Throws an Error whose reason is the parts joined: `fail(CL_INVALID_ARG_INDEX, "there is no argument ", index)`.
template <class... Parts>
[[noreturn, gnu::cold, gnu::noinline]] void fail(cl_int code, const Parts&... reason) {
  throwError(code, {ReasonPart(reason)...});
}

template <class... Parts>
void require(bool condition, cl_int code, const Parts&... reason) {
  if (!condition) [[unlikely]]
    throwError(code, {ReasonPart(reason)...});
}

/// Inside a catch block: the exception in flight as an Error.
Error currentError();

/// The name of an error code, such as "CL_INVALID_VALUE".
std::string errorName(cl_int code);

}  // namespace lockstep
