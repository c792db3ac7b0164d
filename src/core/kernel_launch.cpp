#include "core/kernel_launch.hpp"

#include "core/check/checked_launch.hpp"
#include "core/image.hpp"
#include "core/printing_launch.hpp"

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

KernelLaunch::KernelLaunch(const Kernel& kernel, const Kernel::Binding& binding, const NdRange& range,
                           uint32_t timeoutMilliseconds)
    : program_(binding.program),
      info_(*binding.info),
      storage_(info_.launchBlockSize + kMaxTypeAlignment),
      block_(alignedForAnyType(storage_.data())),
      operands_(info_.args.size()),
      timeoutMilliseconds_(timeoutMilliseconds) {
  std::ranges::copy(kernel.launchBlock(), block_);
  header().dynamicLocalBytes = static_cast<uint32_t>(kernel.paddedLocalArgumentBytes());
  header().programGlobals = reinterpret_cast<uintptr_t>(program_->prepareGlobals());
  facts_ = describeRange(range) | bindMemory(kernel);
  if (program_->isChecked()) {
    for (const Kernel::Argument& argument : kernel.arguments()) localBytes_.push_back(argument.localBytes);
  }
  code_ = &binding.code->prepare(launch());
  profileId_ = binding.code->profileId;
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
  if (kernel.followsSvmPointers() || std::ranges::any_of(kernel.arguments(), &Kernel::Argument::reachesSvm)) {
    mirroredSvm_ = kernel.context().svm().allMirrored();
  }
  return facts;
}

/// Printing may block on a full pipe.
bool KernelLaunch::isBrief(Stream& stream) const {
  if (info_.usesPrintf || program_->hasUninitializedGlobals() || !code_->isBrief(launch())) return false;
  MemorySpace& space = stream.device().memory();
  for (size_t i = 0; i < info_.args.size(); ++i) {
    if (operands_[i] && !operands_[i]->storage().isReadyIn(space)) return false;
  }
  return std::ranges::all_of(mirroredSvm_, [&](const auto& storage) { return storage->isReadyIn(space); });
}

void KernelLaunch::run(Stream& stream) {
  for (size_t i = 0; i < info_.args.size(); ++i) {
    if (const Ref<Memory>& memory = operands_[i]) memory->acquire(stream, accessOf(info_.args[i], *memory));
  }
  for (const auto& storage : mirroredSvm_) {
    // Bringing a mapped one to the host would undo what the application is writing there.
    if (storage->isMapped() && stream.device().description().sharesHostMemory) continue;
    storage->acquire(stream.device().memory(), Access::Write);
  }
  program_->initializeGlobals(stream);
  if (info_.usesPrintf && !stream.device().description().prints) {
    runAndPrint(stream, header(), program_->info().printfFormats, [&] { runCode(stream); });
  } else {
    runCode(stream);
  }
}

profile::CommandRecord* KernelLaunch::record(profile::CommandRecord command) const {
  const size_t dimensions = header().workDim;
  std::array<uint64_t, 6> sizes{};
  std::copy_n(header().localSize.begin(), dimensions,
              std::copy_n(header().globalSize.begin(), dimensions, sizes.begin()));
  command.kernel = profileId_;
  return profile::addCommand(command, {sizes.data(), 2 * dimensions});
}

void KernelLaunch::attribute(profile::CommandRecord& command) const {
  for (size_t i = 0; i < info_.args.size(); ++i) {
    const Ref<Memory>& memory = operands_[i];
    if (!memory) continue;
    const ArgInfo& arg = info_.args[i];
    const bool isConst = (arg.typeQualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
    memory->storage().traffic().kernelUses(command, !isConst && accessOf(arg, *memory) == Access::Write);
  }
}

void KernelLaunch::runCode(Stream& stream) const {
  Launch whole = launch();
  if (!program_->isChecked()) return code_->run(stream, whole);
  CheckedLaunch check(program_->info(), info_, whole, localBytes_);
  whole.check = &check;
  code_->run(stream, whole);
}

}  // namespace lockstep
