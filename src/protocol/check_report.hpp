// What the checker has found, as the runtime prints it and hands it to `lockstep check`.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "protocol/check.hpp"
#include "protocol/launch_block.hpp"

namespace lockstep {

/// The checks that the runtime makes by itself. They share a word with the Check bits.
enum RuntimeCheck : uint32_t {
  kCheckApi = 1U << 16,
  kCheckLeaks = 1U << 17,
};

/// The Check bits, as opposed to those.
inline constexpr uint32_t kCompiledChecks = kCheckApi - 1;

struct CheckName {
  std::string_view name;
  uint32_t bits;
};

inline constexpr char kChecksVariable[] = "LOCKSTEP_CHECK";
/// Where `lockstep check` wants its records.
inline constexpr char kCheckFolderVariable[] = "LOCKSTEP_CHECK_FOLDER";

/// The words of LOCKSTEP_CHECK.
inline constexpr auto kCheckNames = std::to_array<CheckName>(
    {{"all", kCheckBounds | kCheckRaces | kCheckUnwritten | kCheckBarriers | kCheckEdma | kCheckApi | kCheckLeaks},
     {"bounds", kCheckBounds},
     {"races", kCheckRaces},
     {"unwritten", kCheckUnwritten},
     {"barriers", kCheckBarriers},
     {"edma", kCheckEdma},
     {"api", kCheckApi},
     {"leaks", kCheckLeaks}});

inline constexpr char kCheckedOnHostOnly[] =
    "kernels cannot be checked on a GPU; cpu-as-gpu shows the CPU to a program that asks for one";

enum class Severity : uint8_t {
  Error,    ///< fails the run
  Warning,  ///< a refused call that programs make on purpose
  Note,
};

/// What a work-item did.
struct ReportAccess {
  std::string action;                 ///< such as "read" or "barrier"
  std::vector<SourceLocation> chain;  ///< the place, then the calls that led there; empty without line tables
  Extent item{};                      ///< its global id
  Extent group{};
  bool hasItem = true;  ///< if not, only the group is known
};

struct ReportObject {
  std::string role;  ///< such as "argument"
  std::string name;  ///< may be empty
  std::string space;
  uint64_t size = 0;
};

struct Report {
  std::string kind;  ///< such as "out-of-bounds"
  Severity severity = Severity::Error;
  std::string message;
  std::string kernel;
  std::vector<ReportAccess> accesses;  ///< the faulty one, then the one that it conflicts with; none for the host
  std::string relation;                ///< says what the second is to the first, such as "it conflicts with this read"
  std::optional<ReportObject> object;
  int64_t offset = 0;  ///< in the object, or else an address
  uint64_t size = 0;
  std::string call;  ///< the refused one
  std::string code;  ///< of the refusal
  std::string key;   ///< equal for all repeats, in any process
  /// It is about something to be given back, and holds only if its count is above zero when the program has ended.
  bool isAboutLeak = false;
};

/// The payload of a record of this kind is an int64_t count, then a serialized Report.
inline constexpr uint32_t kReportRecord = 0x100;

const char* nameOf(Severity severity);

}  // namespace lockstep
