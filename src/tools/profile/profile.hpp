// What the records of a run add up to. Times are nanoseconds, and moments count from the program's start.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "protocol/profile_records.hpp"
#include "protocol/variant.hpp"
#include "tools/observed_run.hpp"

namespace lockstep::profile {

struct Outcomes {
  uint64_t completed = 0;
  uint64_t failed = 0;
  uint64_t unfinished = 0;  ///< when their process ended
};

struct VariantProfile {
  CodeSpec spec;
  std::string plan;
  bool isForCpu = false;
  bool wasCached = true;  ///< in every process
  uint64_t launches = 0;
  uint64_t busy = 0;
  // In words, from describeVariants().
  std::string manner;
  std::vector<std::string> knowledge;
};

/// A kernel of one program on one device, over all processes.
struct KernelProfile {
  std::string name;
  std::string device;
  std::string processor;  ///< empty for the host's
  Hash binary;
  size_t program = 0;  ///< counts from 1, in Profile::programs
  Outcomes launches;
  uint64_t total = 0;
  uint64_t median = 0;
  uint64_t compileWait = 0;
  uint64_t backgroundCompile = 0;
  uint64_t bytesIn = 0;
  uint64_t bytesOut = 0;
  uint64_t edmaBytes = 0;
  std::vector<VariantProfile> variants;  ///< those that ran, the busiest first

  // From findRemarks().
  std::optional<size_t> remarkedVariant;
  std::vector<Remark> remarks;
  std::string whyNoRemarks;
};

/// The builds that gave one binary on one device, or all that failed there.
struct ProgramProfile {
  Hash binary;
  std::string device;
  std::string options;
  Outcomes builds;
  uint64_t total = 0;
};

/// All of one kind but launches.
struct CommandProfile {
  Outcomes commands;
  uint64_t bytes = 0;
  uint64_t total = 0;
};

struct Slice {
  uint64_t begin = 0;
  uint64_t end = 0;
  const char* kind = "";
  std::optional<size_t> kernel;  ///< by Timeline::kernels
  size_t program = 0;
  uint64_t bytes = 0;
  int32_t status = 0;  ///< as in a CommandRecord
  uint32_t dimensions = 0;
  std::array<uint64_t, 6> sizes{};  ///< global, then local
};

struct Timeline {
  struct Kernel {
    std::string name;
    size_t program = 0;
  };
  struct Process {
    int id = 0;
    std::string name;
    std::map<std::string, std::vector<Slice>> tracks;
  };

  std::vector<Kernel> kernels;
  std::vector<Process> processes;
};

/// How to get the programs again.
struct Recipes {
  struct Recipe {
    std::string request;
    Hash includedFiles;
  };

  std::map<Hash, Recipe> byBinary;
  std::map<Hash, std::string> executables;
};

struct Profile {
  uint64_t wallTime = 0;
  size_t processCount = 0;
  bool isWhole = true;                 ///< false if the disk had no room for all records
  std::vector<KernelProfile> kernels;  ///< those that were enqueued, the longest first
  std::vector<ProgramProfile> programs;
  std::map<std::string, CommandProfile> commands;
  Recipes recipes;
  std::optional<Timeline> timeline;
};

/// The run lasted from `begin` to `end` by the records' clock.
Profile gatherProfile(const tools::RecordFolder& folder, uint64_t begin, uint64_t end, bool keepsTimeline);

/// Says in words how each variant was compiled.
void describeVariants(Profile& profile);

/// Compiles the longest CPU and DSP kernels again, with line tables, for the compiler's remarks. The run itself had
/// none, so that it took the same code from the same cache as a run without the profiler.
void findRemarks(Profile& profile);

std::string formatReport(const Profile& profile);
void writeJson(const Profile& profile, tools::Ending ending, std::ostream& out);
/// In the Trace Event format. Sorts the tracks.
void writeTrace(Timeline& timeline, std::ostream& out);

/// A JSON string. Bytes that are not UTF-8 become U+FFFD.
std::string quotedForJson(const std::string& text);

}  // namespace lockstep::profile
