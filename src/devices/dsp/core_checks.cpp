#include "devices/dsp/core_checks.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <bit>

#include "core/check/journal.hpp"
#include "core/check/known_memory.hpp"
#include "core/check/shadow/thread_shadow.hpp"
#include "core/options.hpp"

namespace lockstep {
namespace {

/// Or a kernel that never waits would get slower with each transfer. The oldest are forgotten.
constexpr size_t kMostPendingSides = 256;

CheckedObject objectOver(ObjectRole role, std::span<const std::byte> bytes) {
  return globalObject(role, bytes.data(), bytes.size());
}

bool isMapped(uint64_t address, uint64_t size) {
  const uint64_t inPage = address % getpagesize();
  return msync(std::bit_cast<void*>(address - inPage), inPage + size, MS_ASYNC) == 0;
}

Fault faultOf(FaultKind kind, const TransferSide& side) {
  return {kind, side.call, {}, side.object, side.offsetOf(side.lowest()), side.span()};
}

}  // namespace

CoreChecks::CoreChecks(Chip& chip, Core& core, CheckedLaunch& launch, const CheckTraits& traits, const std::byte* block)
    : chip_(chip), core_(core), call_(launch, traits, block, this), tracksWaits_((options().checks & kCheckEdma) != 0) {
  core_.edma.setObserver(this);
}

std::optional<CheckedObject> CoreChecks::find(uint64_t address) {
  if (const auto block = core_.memory.heapBlockAt(std::bit_cast<Address>(address)); !block.empty()) {
    return objectOver(ObjectRole::HeapBlock, block);
  }
  for (const SharedHeap* heap : {&chip_.ddrHeap, &chip_.msmcHeap}) {
    if (const auto object = findInHeap(*heap, address)) return object;
  }
  const auto scratch = core_.memory.scratchAt(std::bit_cast<Address>(address));
  return scratch ? std::optional(objectOver(ObjectRole::Scratch, *scratch)) : std::nullopt;
}

std::optional<CheckedObject> CoreChecks::findInHeap(const SharedHeap& heap, uint64_t address) const {
  const auto block = heap.blockAt(std::bit_cast<Address>(address));
  if (!block) return std::nullopt;
  if (!block->empty()) return objectOver(ObjectRole::HeapBlock, *block);
  // A heap in MSMC outlasts its buffer, whose place another may have taken.
  if (chip_.msmc.contains(std::bit_cast<Address>(address)) && findKnown(address).contains(address)) return std::nullopt;
  return CheckedObject{.role = ObjectRole::FreeHeap, .begin = address};
}

void CoreChecks::beginService(const FaultAccess& call) {
  service_ = call;
  pointers_.clear();
}

void CoreChecks::notePointer(uint32_t argument, uint32_t object, int64_t offset) {
  pointers_.push_back({argument, object, offset});
}

void CoreChecks::bindArguments(std::initializer_list<const void*> arguments) {
  for (Pointer& pointer : pointers_) {
    if (pointer.argument < arguments.size()) {
      pointer.address = reinterpret_cast<uintptr_t>(std::data(arguments)[pointer.argument]);
    }
  }
}

std::shared_ptr<const void> CoreChecks::allocated() {
  if (!tracksWaits_) return nullptr;
  const Fault leak{.kind = FaultKind::LeakedChannel, .access = service_};
  const std::atomic_ref<int64_t> count = leakCount(describeFault(leak, call_.launch().scene()));
  ++count;
  return {nullptr, [count](const void*) { --count; }};
}

TransferSide CoreChecks::sideAt(const void* start, int32_t pitch, const Transfer& transfer, bool isWritten) {
  TransferSide side{reinterpret_cast<uintptr_t>(start),
                    static_cast<uint64_t>(transfer.lineBytes),
                    transfer.lines,
                    pitch,
                    isWritten,
                    service_};
  side.call.action = isWritten ? "DMA write" : "DMA read";
  const auto known = std::ranges::find(pointers_, side.start, &Pointer::address);
  if (known != pointers_.end()) {
    side.object = call_.objectOf(known->object);
    side.objectBegin = side.start - known->offset;
  } else {
    side.object = call_.shadow().objectAt(side.start);
    side.objectBegin = side.object.begin;
  }
  return side;
}

bool CoreChecks::checkBounds(const TransferSide& side) {
  // It may be private or constant memory, which only the compiler can name.
  if (side.object.role == ObjectRole::None && isMapped(side.lowest(), side.span())) return true;
  const auto refusal =
      refusalOf(side.object, side.offsetOf(side.lowest()), side.span(), !side.isWritten, side.isWritten);
  if (refusal) call_.launch().report(faultOf(*refusal, side));
  return !refusal;
}

/// A channel makes its transfers in order.
void CoreChecks::checkAgainstPending(Edma::Handle channel, const TransferSide& side) {
  for (const auto& [otherChannel, other] : pending_) {
    if (otherChannel == channel || (!side.isWritten && !other.isWritten)) continue;
    if (const auto line = side.lineMeeting(other)) {
      return call_.launch().report(
          {FaultKind::UsedBeforeWait, side.call, other.call, side.object, side.offsetOf(*line), side.lineBytes});
    }
  }
}

bool CoreChecks::admits(Edma::Handle channel, const Transfer& transfer) {
  const TransferSide source = sideAt(transfer.source, transfer.sourcePitch, transfer, false);
  const TransferSide target = sideAt(transfer.target, transfer.targetPitch, transfer, true);
  const bool canRead = checkBounds(source);
  if (!checkBounds(target)) return false;
  // Also if the source is at fault, or one mistake would be reported again at each later read.
  for (int64_t line = 0; line < target.lines; ++line) {
    call_.shadow().noteWritten(target.start + line * target.pitch, target.lineBytes);
  }
  if (!canRead || !tracksWaits_) return canRead;
  for (const TransferSide& side : {source, target}) {
    checkAgainstPending(channel, side);
    if (channel != Edma::kUnmanaged) pending_.push_back({channel, side});
  }
  while (pending_.size() > kMostPendingSides) pending_.pop_front();
  return true;
}

void CoreChecks::waited(Edma::Handle channel) {
  std::erase_if(pending_, [&](const Pending& pending) { return pending.channel == channel; });
}

bool CoreChecks::isInUse(uint64_t address, uint64_t size) const {
  return size != 0 &&
         std::ranges::any_of(pending_, [&](const Pending& pending) { return pending.side.meets(address, size); });
}

void CoreChecks::noteAccess(const FaultAccess& access, uint64_t address, uint64_t size) {
  for (const auto& [channel, side] : pending_) {
    if ((side.isWritten || isWrite(access.site->kind)) && side.meets(address, size)) {
      return call_.launch().report(
          {FaultKind::UsedBeforeWait, access, side.call, side.object, side.offsetOf(address), size});
    }
  }
}

void CoreChecks::finish() {
  for (const auto& [channel, side] : pending_) {
    if (side.isWritten) call_.launch().report(faultOf(FaultKind::MissingWait, side));
  }
}

}  // namespace lockstep
