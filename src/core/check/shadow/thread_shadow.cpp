#include "core/check/shadow/thread_shadow.hpp"

#include "core/check/checked_call.hpp"
#include "core/check/shadow/access_check.hpp"
#include "core/options.hpp"

namespace lockstep {
namespace {

ShadowBlock* newBlock(ShadowArena& arena) {
  return new (arena.allocate(sizeof(ShadowBlock) / sizeof(uint64_t))) ShadowBlock;
}

/// A DSP's scratch memory and heap blocks pass from one group to the next without a race.
bool isShared(const CheckedObject& object) {
  return object.space != CheckSpace::Private && object.role != ObjectRole::None && object.role != ObjectRole::Scratch &&
         object.role != ObjectRole::HeapBlock;
}

bool overlap(const CheckedObject& a, const CheckedObject& b) {
  return b.begin != 0 && a.begin < b.begin + b.size && b.begin < a.begin + a.size;
}

template <bool kIsLocal>
void checkLanes(ThreadShadow& thread, Stamp stamp, uint32_t mode, uint64_t size, uint32_t active, const LaneRow* rows) {
  if ((mode & (kAccessWrites | kAccessIsAtomic)) == kAccessWrites) {
    AccessCheck<kIsLocal, true>(thread, stamp, mode, rows).run(size, active);
  } else {
    AccessCheck<kIsLocal, false>(thread, stamp, mode, rows).run(size, active);
  }
}

}  // namespace

ThreadShadow::ThreadShadow(LaunchShadow& launch)
    : launch_(launch),
      checks_(options().checks),
      globalBlocks_(launch.globalBlocks(), arena_),
      order_(launch.layout()) {}

void ThreadShadow::serve(CheckedCall& call) {
  reporter_.call = &call;
  firstSite_ = launch_.numberSites(call.traits());
  device_ = call.device();
  watched_ = device_ != nullptr && (checks_ & kCheckEdma) != 0 ? ~uint64_t{0} : findWatched();
  group_.reset();
}

uint64_t ThreadShadow::findWatched() const {
  const CheckedCall& call = *reporter_.call;
  const auto isWatched = [&](const CheckedObject& object) {
    // Local and private objects and constant variables have no address here.
    if (object.begin == 0) return object.space == CheckSpace::Local;
    const WrittenBytes* incomplete = launch_.incompleteFrom(object.begin);
    if (incomplete != nullptr && incomplete->begin() < object.begin + object.size) return true;
    const auto isWrittenAs = [&](uint32_t id) { return overlap(object, call.objectOf(id)); };
    return (checks_ & kCheckRaces) != 0 &&
           (call.traits().writesUnknownObjects || std::ranges::any_of(call.traits().writtenObjects, isWrittenAs));
  };
  uint64_t watched = ~uint64_t{0};
  const size_t objectCount = call.launch().arguments().size() + call.traits().variables.size();
  for (uint32_t id = 0; id < std::min<size_t>(objectCount, kLastWatchedBit); ++id) {
    if (!isWatched(call.objectOf(id))) watched &= ~(uint64_t{1} << id);
  }
  return watched;
}

void ThreadShadow::enter(const Extent& group, uint64_t arena, uint64_t variableBytes) {
  if (group_ == group) return;
  group_ = group;
  ++groupsEntered_;
  const LaunchHeader& header = reporter_.call->launch().header();
  order_.start((group[2] * header.groupCount[1] + group[1]) * header.groupCount[0] + group[0],
               volumeOf(sizeOfGroup(header, group)));
  reporter_.localVariables = arena;
  reporter_.localArguments = arena + variableBytes;
  localBytes_ = variableBytes + header.dynamicLocalBytes;
}

void ThreadShadow::resume(uint32_t active) {
  const std::optional<Parting> parting = order_.resume(active);
  if (parting && (checks_ & kCheckBarriers) != 0) reporter_.parting(*parting, order_.now());
}

ShadowBlock& ThreadShadow::localBlock(uint64_t number) {
  const std::atomic_ref slot = localBlocks_.slot(number);
  if (slot.load(std::memory_order_relaxed) == nullptr) slot.store(newBlock(arena_), std::memory_order_relaxed);
  ShadowBlock& block = *slot.load(std::memory_order_relaxed);
  if (std::exchange(block.owner, groupsEntered_) != groupsEntered_) block.clear();
  return block;
}

ShadowBlock& ThreadShadow::globalBlock(uint64_t number, uint32_t object) {
  const std::atomic_ref slot = globalBlocks_.slot(number);
  ShadowBlock* block = slot.load(std::memory_order_acquire);
  if (block == nullptr) {
    packOldBlocks();
    ShadowBlock* made = newBlock(arena_);
    made->isIgnored = !isShared(reporter_.call->objectOf(object));
    if (slot.compare_exchange_strong(block, made)) block = packable_.emplace_back(made);
  }
  block->lock();
  if (block->isPacked() && block->unpack(arena_)) packable_.push_back(block);
  return *block;
}

void ThreadShadow::packOldBlocks() {
  constexpr size_t kKeptAtHand = 256;
  // Each block that is made pays for the packing of two, so the queue shrinks.
  for (int count = 0; count < 2 && packable_.size() > kKeptAtHand && ShadowArena::isTight(); ++count) {
    const std::lock_guard lock(*packable_.front());
    packable_.front()->pack(arena_);
    packable_.pop_front();
  }
}

void ThreadShadow::checkWrittenBytes(Stamp stamp, uint32_t mode, uint64_t size, uint32_t active, const LaneRow* rows) {
  const auto sizeOf = [&](unsigned lane) { return size != 0 ? size : rows[2][lane]; };
  while (active != 0) {
    // Lanes whose bytes follow each other go together.
    const unsigned first = std::countr_zero(active);
    const uint64_t begin = rows[1][first];
    uint64_t end = begin;
    uint32_t run = active;
    for (; active != 0 && rows[1][std::countr_zero(active)] == end; active &= active - 1) {
      end += sizeOf(std::countr_zero(active));
    }
    WrittenBytes* bytes = launch_.incompleteFrom(begin);
    if (bytes == nullptr || bytes->isComplete()) continue;
    if ((mode & kAccessNeedsValue) != 0 && bytes->find(begin, end - begin, false)) {
      for (run &= ~active; run != 0; run &= run - 1) {
        const unsigned lane = std::countr_zero(run);
        const std::optional<uint64_t> gap = bytes->find(rows[1][lane], sizeOf(lane), false);
        if (!gap) continue;
        const uint64_t left = rows[1][lane] + sizeOf(lane) - *gap;
        reporter_.unwrittenRead({stamp | uint64_t{static_cast<uint32_t>(rows[0][lane])} << launch_.layout().itemShift,
                                 static_cast<uint32_t>(rows[0][lane] >> 32), *gap,
                                 bytes->find(*gap, left, true).value_or(*gap + left) - *gap});
      }
    }
    if ((mode & kAccessWrites) != 0) bytes->mark(begin, end - begin);
  }
}

void ThreadShadow::access(uint32_t site, uint32_t mode, uint64_t size, uint32_t active, const LaneRow* rows) {
  const Stamp stamp = order_.now() | ((firstSite_ + site) & kStampSite) |
                      ((mode & kAccessIsAsync) != 0 ? kStampIsAsync : 0) |
                      ((mode & kAccessMayRelease) != 0 ? kStampMayRelease : 0);
  if (device_ != nullptr) showDevice(*device_, stamp, size, active, rows);
  uint32_t local = (mode & kAccessIsLocal) != 0 ? active : 0;
  for (uint32_t left = (mode & kAccessIsGeneric) != 0 ? active : 0; left != 0; left &= left - 1) {
    if (isLocal(rows[1][std::countr_zero(left)])) local |= left & -left;
  }
  if (local != 0) checkLanes<true>(*this, stamp, mode, size, local, rows);
  const uint32_t global = active & ~local;
  if (global == 0) return;
  if ((checks_ & kCheckRaces) != 0) checkLanes<false>(*this, stamp, mode, size, global, rows);
  if (launch_.incompleteFrom(0) != nullptr) checkWrittenBytes(stamp, mode, size, global, rows);
}

void ThreadShadow::showDevice(DeviceChecks& device, Stamp stamp, uint64_t size, uint32_t active,
                              const LaneRow* rows) const {
  for (; active != 0; active &= active - 1) {
    const unsigned lane = std::countr_zero(active);
    const uint64_t bytes = size != 0 ? size : rows[2][lane];
    if (!device.isInUse(rows[1][lane], bytes)) continue;
    const Stamp ofLane = stamp | uint64_t{static_cast<uint32_t>(rows[0][lane])} << launch_.layout().itemShift;
    device.noteAccess(reporter_.accessOf(ofLane), rows[1][lane], bytes);
  }
}

CheckedObject ThreadShadow::objectAt(uint64_t address) const {
  CheckedCall& call = *reporter_.call;
  if (!isLocal(address)) return call.objectOf(call.find(address).id);
  for (uint32_t id = 0; id < call.launch().arguments().size() + call.traits().variables.size(); ++id) {
    CheckedObject object = call.objectOf(id);
    object.begin = reporter_.beginOf(id);
    if (object.space == CheckSpace::Local && object.contains(address)) return object;
  }
  return {};
}

void ThreadShadow::noteWritten(uint64_t address, uint64_t size) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  if (!isLocal(address)) return markWritten(reinterpret_cast<const void*>(address), size);
  // A stamp of this group from before its clock began.
  const Stamp ancient = (order_.now() & ~launch_.layout().clockMask) | kStampMayRelease;
  const auto shift = static_cast<unsigned>(std::countr_zero(address | size));
  for (const uint64_t end = address + size; address < end;) {
    ShadowBlock& block = localBlock(address / ShadowBlock::kBytes);
    if (shift < block.cellShift()) block.refine(shift, arena_);
    Stamp& cell = block.makePlane(kAccessWrites, 0, arena_)[address % ShadowBlock::kBytes >> block.cellShift()];
    if (cell == 0) cell = ancient;
    address += uint64_t{1} << block.cellShift();
  }
}

}  // namespace lockstep
