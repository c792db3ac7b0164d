#include "core/check/api_checks.hpp"

#include <algorithm>
#include <cctype>

#include "core/check/journal.hpp"
#include "core/options.hpp"

namespace lockstep {
namespace {

/// Whether the refusal is the standard's way to answer a question, so that a correct program may get it.
bool answersProbe(std::string_view what, const Error& error) {
  switch (error.code()) {
    case CL_DEVICE_NOT_FOUND:
    case CL_DEVICE_PARTITION_FAILED:
    case CL_IMAGE_FORMAT_NOT_SUPPORTED:
    case CL_INVALID_BINARY:
    case CL_KERNEL_ARG_INFO_NOT_AVAILABLE:
    case CL_PROFILING_INFO_NOT_AVAILABLE: return true;
    // A query of another vendor's.
    case CL_INVALID_VALUE: return what.ends_with("Info") && std::string_view(error.what()).starts_with("unknown ");
    default: return false;
  }
}

}  // namespace

void reportRefusal(std::string_view what, const Error& error, const std::string& text) {
  Report report{.kind = "api-error",
                .severity = answersProbe(what, error) ? Severity::Warning : Severity::Error,
                .message = text.substr(0, text.find_last_not_of('\n') + 1),
                .call = std::string(what),
                .code = errorName(error.code()),
                .key = text};
  // A call in a loop fails for one reason, with other numbers each time.
  std::erase_if(report.key, [](unsigned char letter) { return std::isdigit(letter) != 0; });
  publish(report);
}

void countHeld(const char* noun, int change) noexcept {
  if ((options().checks & kCheckLeaks) == 0) return;
  try {
    leakCount({.kind = "leak",
               .severity = Severity::Note,
               .message = std::string(noun) + " never released",
               .object = ReportObject{.role = noun},
               .key = "leak " + std::string(noun)}) += change;
  } catch (const std::bad_alloc&) {
    return;  // It would only have been a note.
  }
}

}  // namespace lockstep
