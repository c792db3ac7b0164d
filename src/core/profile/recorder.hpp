// Records what a process does for `lockstep profile`. Without that tool every call here does nothing, and returns null
// or 0. So do they when the disk is full.
#pragma once

#include <atomic>
#include <span>
#include <string_view>

#include "protocol/profile_records.hpp"

namespace lockstep {

class Device;
struct CodeSpec;
struct CompileRequest;
struct KernelSource;
struct LinkRequest;
struct ProgramReply;

namespace profile {

/// Returns its id.
uint32_t addQueue(Device& device);
/// Lets the tool build the program again, with line tables.
void addRecipe(const CompileRequest& request, const ProgramReply& reply);
void addRecipe(const LinkRequest& request, const ProgramReply& reply);
KernelRecord* addKernel(Device& device, const KernelSource& source);
VariantRecord* addVariant(const KernelRecord* kernel, VariantRecord variant, const CodeSpec& spec,
                          std::string_view plan);
CommandRecord* addCommand(const CommandRecord& command, std::span<const uint64_t> sizes = {});

inline uint32_t idOf(const KernelRecord* kernel) {
  return kernel != nullptr ? kernel->id : 0;
}

/// Adds to a counter of a record, from any thread.
template <class Record>
void count(Record* record, uint64_t Record::* counter, uint64_t amount = 1) {
  if (record != nullptr) std::atomic_ref(record->*counter).fetch_add(amount, std::memory_order_relaxed);
}

/// Records an activity for as long as it lives, unless it is part of another of this thread's.
class Span {
 public:
  Span(Activity activity, const KernelRecord* kernel);
  Span(Activity activity, uint64_t bytes);
  /// A program's build.
  Span(Device& device, std::string_view options);
  Span(const Span&) = delete;
  Span& operator=(const Span&) = delete;
  ~Span();

  void setBinary(const Hash& binary) {
    if (record_ != nullptr) record_->binary = binary;
  }

 private:
  void begin(SpanRecord span, std::string_view tail = {});

  SpanRecord* record_ = nullptr;
};

/// Finds the kernel that a memory object's transfers are for: the next to get what the host writes, and the last that
/// could write what the host reads.
class Traffic {
 public:
  void hostWrites(uint64_t bytes) { unclaimedBytes_ += bytes; }
  void hostReads(CommandRecord& transfer) const { transfer.kernel = lastWriter_; }
  void kernelUses(CommandRecord& launch, bool mayWrite) {
    if (unclaimedBytes_ != 0) launch.bytes += unclaimedBytes_.exchange(0);
    if (mayWrite) lastWriter_.store(launch.kernel, std::memory_order_relaxed);
  }

 private:
  std::atomic<uint64_t> unclaimedBytes_ = 0;
  std::atomic<uint32_t> lastWriter_ = 0;
};

}  // namespace profile
}  // namespace lockstep
