#include "core/kernel_launch.hpp"

#include <cstdio>

#include "core/image.hpp"
#include "core/printf_output.hpp"

namespace lockstep {
namespace {

constexpr uint64_t kNarrowIdLimit = uint64_t{1} << 31;
constexpr size_t kMaxSmallBufferBytes = size_t{1} << 30;

struct AddressRange {
  uintptr_t begin;
  uintptr_t end;
};

bool overlapsAny(AddressRange range, std::span<const AddressRange> others) {
  return std::ranges::any_of(others,
                             [&](AddressRange other) { return range.begin < other.end && other.begin < range.end; });
}

/// A `const` pointer does not count as reading only: a kernel may cast that away.
Access accessOf(const ArgInfo& arg, const Memory& memory) {
  const bool readsOnly = arg.kind == ArgKind::ConstantPointer ||
                         arg.accessQualifier == CL_KERNEL_ARG_ACCESS_READ_ONLY ||
                         (memory.flags() & CL_MEM_READ_ONLY) != 0;
  return readsOnly ? Access::Read : Access::Write;
}

}  // namespace

KernelLaunch::KernelLaunch(const Kernel& kernel, const Kernel::Binding& binding, const NdRange& range)
    : program_(binding.program),
      info_(*binding.info),
      storage_(info_.launchBlockSize + kMaxTypeAlignment),
      block_(storage_.data() + -reinterpret_cast<uintptr_t>(storage_.data()) % kMaxTypeAlignment),
      operands_(info_.args.size()) {
  std::ranges::copy(kernel.launchBlock(), block_);
  header().dynamicLocalBytes = static_cast<uint32_t>(kernel.paddedLocalArgumentBytes());
  header().programGlobals = reinterpret_cast<uintptr_t>(program_->prepareGlobals());
  facts_ = describeRange(range) | bindMemory(kernel);
  code_ = &binding.code->prepare(launch());
}

uint32_t KernelLaunch::describeRange(const NdRange& range) {
  LaunchHeader& out = header();
  out.workDim = range.dimensions;
  out.globalSize = range.global;
  out.globalOffset = range.offset;
  out.localSize = range.local;
  out.groupCount = {1, 1, 1};
  uint32_t facts = kNarrowIds | kUniformGroups | kZeroOffset;
  for (size_t d = 0; d < range.dimensions; ++d) {
    out.groupCount[d] = divideRoundingUp(range.global[d], range.local[d]);
    if (range.offset[d] + range.global[d] >= kNarrowIdLimit) facts &= ~kNarrowIds;
    if (range.global[d] % range.local[d] != 0) facts &= ~kUniformGroups;
    if (range.offset[d] != 0) facts &= ~kZeroOffset;
  }
  return facts;
}

uint32_t KernelLaunch::bindMemory(const Kernel& kernel) {
  constexpr uint32_t kOnlyMemoryObjects = kSmallBuffers | kDistinctBuffers;
  uint32_t facts = kOnlyMemoryObjects | kAlignedBuffers;
  if (kernel.followsSvmPointers() || header().programGlobals != 0) facts &= ~kOnlyMemoryObjects;

  SmallArray<AddressRange, 2 * kUsualOperands> ranges(info_.args.size());
  size_t rangeCount = 0;
  for (size_t i = 0; i < info_.args.size(); ++i) {
    const ArgInfo& arg = info_.args[i];
    const Kernel::Argument& argument = kernel.arguments()[i];
    if (Memory* memory = argument.memory) {
      operands_[i] = memory;
      mayMoveMemory_ = mayMoveMemory_ || !memory->storage().isAlwaysOnHost();
      const auto address = reinterpret_cast<uintptr_t>(memory->address(program_->device()));
      if (arg.kind == ArgKind::Image) {
        const ImageDescriptor descriptor = static_cast<const Image*>(memory)->descriptor(program_->device());
        std::memcpy(block_ + arg.offset, &descriptor, sizeof descriptor);
      } else {
        std::memcpy(block_ + arg.offset, &address, sizeof address);
      }
      // By address, since two objects may lie over the same memory of the application's.
      const AddressRange range{address, address + memory->size()};
      if (overlapsAny(range, {ranges.data(), rangeCount})) facts &= ~kDistinctBuffers;
      ranges[rangeCount++] = range;
      if (memory->size() > kMaxSmallBufferBytes) facts &= ~kSmallBuffers;
    }
    if (argument.reachesSvm) facts &= ~kOnlyMemoryObjects;
    const bool isPointer = arg.kind == ArgKind::GlobalPointer || arg.kind == ArgKind::ConstantPointer;
    if (isPointer && launch().word(arg.offset) % kMaxTypeAlignment != 0) facts &= ~kAlignedBuffers;
  }
  return facts;
}

/// Printing may block on a full pipe.
bool KernelLaunch::isBrief() const {
  return !info_.usesPrintf && !mayMoveMemory_ && code_->isBrief(launch());
}

void KernelLaunch::run(Stream& stream) {
  for (size_t i = 0; i < info_.args.size(); ++i) {
    if (const Ref<Memory>& memory = operands_[i]) memory->acquire(stream, accessOf(info_.args[i], *memory));
  }
  program_->initializeGlobals(stream);
  if (info_.usesPrintf) {
    runAndPrint(stream);
  } else {
    code_->run(stream, launch());
  }
}

/// Needs a device that shares the host's memory and has finished when run() returns.
void KernelLaunch::runAndPrint(Stream& stream) {
  const auto records = std::make_unique_for_overwrite<uint64_t[]>(kPrintfBufferWords);
  const std::span buffer(records.get(), kPrintfBufferWords);
  resetPrintfBuffer(buffer);
  header().printfBuffer = reinterpret_cast<uintptr_t>(buffer.data());
  code_->run(stream, launch());
  const std::string text = formatPrintfBuffer(buffer, program_->info().printfFormats);
  if (text.empty()) return;
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

}  // namespace lockstep
