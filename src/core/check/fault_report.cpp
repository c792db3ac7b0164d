#include "core/check/fault_report.hpp"

#include <charconv>

#include "protocol/report_text.hpp"

namespace lockstep {
namespace {

/// An address below this is taken for a null pointer with an index.
constexpr int64_t kNullReach = 1 << 20;

template <class Enum, size_t Count>
std::string wordFor(Enum value, const std::array<const char*, Count>& words) {
  return words.at(static_cast<size_t>(value));
}

std::string nameOf(FaultKind kind) {
  return wordFor(kind, std::array{"invalid-pointer", "out-of-bounds", "read-only", "write-only", "misaligned",
                                  "image-out-of-bounds", "data-race", "unwritten-read", "divergent-barrier",
                                  "used-before-wait", "missing-wait", "leaked-channel"});
}

std::string nameOf(ObjectRole role) {
  return wordFor(role, std::array{"", "argument", "variable", "program-scope variables", "buffer", "SVM allocation",
                                  "host-allocated block", "heap block", "free heap memory", "scratch memory"});
}

std::string nameOf(CheckSpace space) {
  return wordFor(space, std::array{"private", "global", "constant", "local", "generic"});
}

std::string actionOf(const FaultAccess& access) {
  if (!access.action.empty()) return std::string(access.action);
  return wordFor(access.site->kind, std::array{"read", "write", "atomic read", "atomic write", "atomic update",
                                               "barrier", "image read", "image write", "call"});
}

std::string describeObject(const CheckedObject& object) {
  std::string text = nameOf(object.role);
  if (object.role == ObjectRole::FreeHeap) return text;
  text = object.name.empty() ? "the " + text : text + " '" + std::string(object.name) + '\'';
  return text + " (" + counted(object.size, "byte") + " of " + nameOf(object.space) + " memory)";
}

std::string describeAddress(int64_t address) {
  if (address > -kNullReach && address < kNullReach) {
    return "at offset " + std::to_string(address) + " of a null pointer";
  }
  std::array<char, 16> digits{};
  char* end = std::to_chars(digits.begin(), digits.end(), static_cast<uint64_t>(address), 16).ptr;
  return "at address 0x" + std::string(digits.data(), end) + ", which is in no memory that the kernel may use";
}

/// Such as "write of 4 bytes at offset 8 of argument 'a' (8 bytes of global memory)".
std::string describeAccess(const Fault& fault) {
  const std::string what = actionOf(fault.access) + " of " + counted(fault.size, "byte") + ' ';
  if (fault.object.role == ObjectRole::None) return what + describeAddress(fault.offset);
  if (fault.object.role == ObjectRole::FreeHeap) return what + "in heap memory that is freed, or was never allocated";
  return what + "at offset " + std::to_string(fault.offset) + " of " + describeObject(fault.object);
}

std::string messageOf(const Fault& fault) {
  using enum FaultKind;
  switch (fault.kind) {
    case InvalidPointer: return "invalid " + describeAccess(fault);
    case OutOfBounds: return "out-of-bounds " + describeAccess(fault);
    case ReadOnly: return describeAccess(fault) + ", which is read-only";
    case WriteOnly: return describeAccess(fault) + ", which is write-only";
    case Misaligned:
      return "misaligned " + describeAccess(fault) + "; its address must be a multiple of " +
             std::to_string(fault.access.site->alignment);
    case ImageOutOfBounds:
      return "out-of-bounds " + actionOf(fault.access) + " at pixel (" + std::to_string(fault.pixel[0]) + ", " +
             std::to_string(fault.pixel[1]) + ", " + std::to_string(fault.pixel[2]) + ") of argument '" +
             std::string(fault.object.name) + '\'';
    case Race: return "data race: " + describeAccess(fault);
    case UnwrittenRead: return describeAccess(fault) + ", which nothing has written";
    case DivergentBarrier:
      if (fault.expected == 0) return "only some work-items of the group reach this barrier";
      return "only " + std::to_string(fault.arrived) + " of " + counted(fault.expected, "work-item") +
             " reach this barrier";
    case UsedBeforeWait: return describeAccess(fault) + " before EdmaMgr_wait";
    case MissingWait: return "the kernel ends without an EdmaMgr_wait for this " + describeAccess(fault);
    case LeakedChannel: return "the EDMA channel that is allocated here is never freed";
  }
  return {};
}

std::string relationOf(FaultKind kind, const FaultAccess& other) {
  if (kind == FaultKind::UsedBeforeWait) return "this " + actionOf(other) + " is still pending; it was started";
  if (kind != FaultKind::DivergentBarrier) return "it conflicts with this " + actionOf(other);
  return other.action.empty() ? "this other barrier is reached" : "the barrier is " + actionOf(other);
}

/// Adds the access to the report. Returns what tells its site from others, which includes the text of its lines: all
/// programs that are given as strings have one name.
std::string addAccess(Report& report, const FaultAccess& access, const FaultScene& scene) {
  ReportAccess& added = report.accesses.emplace_back();
  added = {.action = actionOf(access), .chain = access.site->chain, .item = access.item, .hasItem = access.hasItem};
  for (size_t d = 0; d < added.group.size(); ++d) {
    added.group[d] = (access.item[d] - scene.header.globalOffset[d]) / scene.header.localSize[d];
  }
  std::string identity = added.action;
  for (const SourceLocation& location : access.site->chain) {
    identity += '\n' + location.file + ':' + std::to_string(location.line) + ':' + std::to_string(location.column) +
                ':' + location.text;
  }
  return identity + '\n';
}

}  // namespace

Report describeFault(const Fault& fault, const FaultScene& scene) {
  Report report{.kind = nameOf(fault.kind),
                .message = messageOf(fault),
                .kernel = scene.kernel.name,
                .offset = fault.offset,
                .size = fault.size};
  const CheckedObject& object = fault.object;
  if (object.role != ObjectRole::None) {
    report.object = {nameOf(object.role), std::string(object.name), nameOf(object.space), object.size};
  }
  const std::string first = addAccess(report, fault.access, scene);
  const std::string second = fault.other ? addAccess(report, *fault.other, scene) : "";
  if (fault.other) report.relation = relationOf(fault.kind, *fault.other);
  // Which of two racing accesses comes second is a matter of chance.
  report.key = report.kind + ' ' + report.kernel + ' ' + std::string(object.name) + '\n' + std::min(first, second) +
               std::max(first, second);
  return report;
}

}  // namespace lockstep
