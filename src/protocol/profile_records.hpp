// The records that a process leaves for `lockstep profile`. Each is one of these structures and then its tail, whose
// texts are separated by zero bytes. Times are nanoseconds of CLOCK_MONOTONIC. A record is written when its subject
// begins and is completed in place, so a crash leaves it unfinished rather than missing.
// Ids count from 1 within a process, and a record comes after those whose ids it uses, CommandRecord::kernel aside.
#pragma once

#include <cstdint>
#include <string>

#include "protocol/hash.hpp"

namespace lockstep::profile {

/// Holds the folder for the records.
inline constexpr const char* kFolderVariable = "LOCKSTEP_PROFILE";

enum class RecordKind : uint8_t { Process = 1, Queue, Recipe, Binary, Kernel, Variant, Command, Span };

/// Tail: its name.
struct ProcessRecord {
  static constexpr RecordKind kKind = RecordKind::Process;
};

/// Tail: its device.
struct QueueRecord {
  static constexpr RecordKind kKind = RecordKind::Queue;
  uint32_t id = 0;
};

/// Tail: the serialized Request that has made the binary.
struct RecipeRecord {
  static constexpr RecordKind kKind = RecordKind::Recipe;
  Hash binary;
  Hash includedFiles;  ///< by hashOfIncludedFiles()
};

/// Of all the files that a ProgramReply has read.
Hash hashOfIncludedFiles(const auto& reply) {
  std::string hashes;
  for (const auto& file : reply.includedFiles) hashes += toHex(file.hash);
  return hashOf(hashes);
}

/// Tail: an executable's bytes.
struct BinaryRecord {
  static constexpr RecordKind kKind = RecordKind::Binary;
  Hash binary;
};

/// Tail: its name, its device, and the processor that it is compiled for if that is not the host's.
struct KernelRecord {
  static constexpr RecordKind kKind = RecordKind::Kernel;
  Hash binary;
  uint64_t edmaTransfers = 0;
  uint64_t edmaBytes = 0;
  uint32_t id = 0;
};

/// Tail: its plan, and its serialized CodeSpec.
struct VariantRecord {
  static constexpr RecordKind kKind = RecordKind::Variant;
  uint64_t launches = 0;         ///< that began in it
  uint64_t busyNanoseconds = 0;  ///< summed over the threads; not measured on a GPU
  uint32_t kernel = 0;
  bool isForCpu = false;
  bool wasCached = false;
};

/// Tail, for a launch: its global sizes and then its local sizes, as 64-bit numbers.
struct CommandRecord {
  static constexpr RecordKind kKind = RecordKind::Command;
  static constexpr int32_t kUnfinished = 1;
  uint64_t begin = 0;  ///< 0 if it never started
  uint64_t end = 0;
  /// For a launch: those that the host has put into its arguments since a kernel last had them.
  uint64_t bytes = 0;
  uint32_t queue = 0;
  /// The one launched. For a transfer to the host: the one that last could write the object, or 0.
  uint32_t kernel = 0;
  uint32_t type = 0;             ///< a cl_command_type
  int32_t status = kUnfinished;  ///< CL_COMPLETE or an error code, once it has ended
};

/// Work outside the queues.
enum class Activity : uint8_t {
  ProgramBuild,
  CompileWait,  ///< an enqueue waits for a kernel's code
  QuickBuild,   ///< in the background, ahead of the first launch
  TunedBuild,   ///< in the background
  InitialCopy,  ///< for CL_MEM_COPY_HOST_PTR
  MoveToDevice,
  MoveToHost,
};

/// Tail, for a program's build: the device and the options.
struct SpanRecord {
  static constexpr RecordKind kKind = RecordKind::Span;
  uint64_t begin = 0;
  uint64_t end = 0;  ///< 0 if it never ended
  uint64_t bytes = 0;
  Hash binary;  ///< that a program's build has made; zero if it failed
  uint32_t kernel = 0;
  Activity activity = Activity::ProgramBuild;
};

}  // namespace lockstep::profile
