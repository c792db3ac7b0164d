// The comparison of a vector's accesses with the stamps that earlier ones have left. Only for thread_shadow.cpp.
#pragma once

#include "core/check/shadow/thread_shadow.hpp"

namespace lockstep {

/// The kinds of access that each kind races with, as bits.
constexpr unsigned rivalsOf(unsigned kind) {
  constexpr unsigned kWrites = 1U << kAccessWrites | 1U << (kAccessWrites | kAccessIsAtomic);
  constexpr unsigned kPlain = 1U << 0 | 1U << kAccessWrites;
  return ((kind & kAccessWrites) != 0 ? ~0U : kWrites) & ((kind & kAccessIsAtomic) != 0 ? kPlain : ~0U);
}

/// Holds one block at a time, since neighbouring lanes mostly stay in it.
template <bool kIsLocal, bool kIsPlainWrite>
class AccessCheck {
 public:
  /// `stamp` lacks only the work-item.
  AccessCheck(ThreadShadow& thread, Stamp stamp, uint32_t mode, const LaneRow* rows)
      : thread_(thread), order_(thread.order_.in(kIsLocal)), stamp_(stamp), mode_(mode), rows_(rows) {}
  AccessCheck(const AccessCheck&) = delete;
  AccessCheck& operator=(const AccessCheck&) = delete;
  ~AccessCheck() { leaveBlock(); }

  void run(uint64_t size, uint32_t active) {
    const SpaceOrder order = order_;
    if (kIsLocal && !kIsPlainWrite) enterBlock(rows_[1][std::countr_zero(active)] / ShadowBlock::kBytes, 0, 0);
    for (; active != 0; active &= active - 1) {
      if (kIsLocal && !kIsPlainWrite) active = skipKnownReads(size, active);
      if (active == 0) return;
      const unsigned lane = std::countr_zero(active);
      const Stamp stamp = stamp_ | uint64_t{static_cast<uint32_t>(rows_[0][lane])} << order.layout.itemShift;
      const uint64_t begin = rows_[1][lane];
      const uint64_t end = begin + (size != 0 ? size : rows_[2][lane]);
      isReported_ = false;
      for (uint64_t address = begin; address < end; address += cellBytes_) {
        if (address / ShadowBlock::kBytes != number_ || ((begin | end) & (cellBytes_ - 1)) != 0) [[unlikely]] {
          if (!enterBlock(address / ShadowBlock::kBytes, begin | end, lane)) break;
        }
        checkCell(order, stamp, address, lane);
      }
    }
  }

 private:
  unsigned kind() const { return mode_ & (kAccessWrites | kAccessIsAtomic); }
  uint32_t objectOf(unsigned lane) const { return rows_[0][lane] >> 32; }

  /// A tile of local memory is written once and then read by many items. After two of them, most add nothing.
  /// Returns the lanes from the first on that may.
  [[gnu::always_inline]] uint32_t skipKnownReads(uint64_t size, uint32_t active) const {
    if (second_ == nullptr || rivalCount_ != 1 || size == 0 || (mode_ & (kAccessWrites | kAccessIsAsync)) != 0 ||
        order_.lastSubGroupBarriers != nullptr) {
      return active;
    }
    const Stamp clock = order_.layout.clockMask;
    const unsigned itemShift = order_.layout.itemShift;
    const unsigned width = order_.layout.subGroupSize;
    const auto isRecent = [&](Stamp stamp) { return (stamp & clock) >= order_.lastBarrier; };
    for (; active != 0; active &= active - 1) {
      const unsigned lane = std::countr_zero(active);
      const uint64_t offset = rows_[1][lane] - (number_ * ShadowBlock::kBytes);
      if (offset >= ShadowBlock::kBytes || offset + size > ShadowBlock::kBytes) return active;
      const Stamp now = stamp_ | uint64_t{static_cast<uint32_t>(rows_[0][lane])} << itemShift;
      for (uint64_t cell = offset >> cellShift_; cell << cellShift_ < offset + size; ++cell) {
        const Stamp write = rivals_[0][cell];
        const Stamp first = first_[cell];
        const Stamp second = second_[cell];
        const uint64_t apart = (first ^ second) >> itemShift;
        const bool addsSubGroup = apart < width && (first ^ now) >> itemShift >= width;
        const bool isPlain = ((write | first | second) & kStampIsAsync) == 0;
        if (write == 0 || isRecent(write) || !isRecent(first) || !isRecent(second) || apart == 0 || addsSubGroup ||
            !isPlain)
          return active;
      }
    }
    return 0;
  }

  void leaveBlock() {
    if (!kIsLocal && block_ != nullptr) block_->unlock();
    block_ = nullptr;
    number_ = UINT64_MAX;
  }

  /// No cell will reach across a multiple of the lowest bit of `edges`.
  [[gnu::noinline]] bool enterBlock(uint64_t number, uint64_t edges, unsigned lane) {
    if (number != number_) {
      leaveBlock();
      block_ = kIsLocal ? &thread_.localBlock(number) : &thread_.globalBlock(number, objectOf(lane));
      if (block_->isIgnored) return false;
      number_ = number;
    }
    const auto shift = static_cast<unsigned>(std::countr_zero(edges));
    if (shift < block_->cellShift()) block_->refine(shift, thread_.arena_);
    cellShift_ = block_->cellShift();
    cellBytes_ = uint64_t{1} << cellShift_;
    first_ = block_->makePlane(kind(), 0, thread_.arena_);
    second_ = block_->plane(kind(), 1);
    if (kIsPlainWrite) values_ = block_->values(thread_.arena_);
    rivalCount_ = 0;
    // Plain writes are compared with each other by their values.
    unsigned rivals = rivalsOf(kind()) & ~(1U << kind()) & ((1U << ShadowBlock::kKinds) - 1);
    for (; rivals != 0; rivals &= rivals - 1) {
      for (unsigned which = 0; which < 2; ++which) {
        if (const Stamp* plane = block_->plane(std::countr_zero(rivals), which)) rivals_[rivalCount_++] = plane;
      }
    }
    return true;
  }

  [[gnu::always_inline]] void checkCell(const SpaceOrder& order, Stamp stamp, uint64_t address, unsigned lane) {
    const uint64_t cell = address % ShadowBlock::kBytes >> cellShift_;
    Stamp anyRival = 0;
    for (unsigned index = 0; index < rivalCount_; ++index) {
      const Stamp earlier = rivals_[index][cell];
      anyRival |= earlier;
      if (order.distance(earlier, stamp) != Distance::Ordered) [[unlikely]]
        race(stamp, earlier, address, lane);
    }
    if (kIsLocal && (mode_ & kAccessNeedsValue) != 0 && (anyRival == 0 || (mode_ & kAccessWrites) != 0)) [[unlikely]] {
      checkLocalValue(stamp, address, lane);
    }

    const Stamp first = first_[cell];
    const Stamp second = second_ != nullptr ? second_[cell] : 0;
    const Distance toFirst = order.distance(first, stamp);
    const Distance toSecond = second != 0 ? order.distance(second, stamp) : Distance::Ordered;
    if constexpr (kIsPlainWrite) {
      const bool changes = changesValue(address, lane);
      if (toFirst != Distance::Ordered) checkOverwrite(stamp, first, toFirst, changes, address, lane);
      if (toSecond != Distance::Ordered) checkOverwrite(stamp, second, toSecond, changes, address, lane);
      stamp |= variation(order, toFirst == Distance::Ordered ? first : second, stamp, changes);
    }
    // Whatever races with the nearer of the two also races with this access or with the farther.
    if (toFirst == Distance::Ordered || toFirst < toSecond) {
      first_[cell] = stamp;
    } else {
      if (second_ == nullptr) second_ = block_->makePlane(kind(), 1, thread_.arena_);
      second_[cell] = stamp;
    }
  }

  /// Memory itself cannot tell: other lanes and threads may be between their hook and their store.
  [[gnu::always_inline]] bool changesValue(uint64_t address, unsigned lane) {
    if ((mode_ & kAccessHasValue) == 0) return true;
    const uint64_t offset = address - rows_[1][lane];
    const uint64_t value = rows_[2 + (offset / 8)][lane] >> offset % 8 * 8 << address % 8 * 8;
    const uint64_t mask = ~uint64_t{0} >> (64 - cellBytes_ * 8) << address % 8 * 8;
    uint64_t& word = values_[address % ShadowBlock::kBytes / 8];
    const uint64_t changed = (word ^ value) & mask;
    word ^= changed;
    return changed != 0;
  }

  /// Keeps an item's earlier values from passing as the one that it wrote last.
  [[gnu::always_inline]] static Stamp variation(const SpaceOrder& order, Stamp replaced, Stamp stamp, bool changes) {
    if (replaced == 0 || order.layout.groupOf(replaced ^ stamp) != 0) return 0;
    const Stamp kept = (replaced & order.layout.clockMask) < order.lastBarrier || order.lastSubGroupBarriers != nullptr
                           ? kStampVariedInGroup
                           : kStampVariedInGroup | kStampVariedInItem;
    return (changes ? kept : replaced) & kept;
  }

  void checkOverwrite(Stamp stamp, Stamp earlier, Distance distance, bool changes, uint64_t address, unsigned lane) {
    const Stamp varied = distance == Distance::BetweenGroups ? kStampVariedInGroup : kStampVariedInItem;
    if (changes || (earlier & varied) != 0) race(stamp, earlier, address, lane);
  }

  [[gnu::noinline]] void checkLocalValue(Stamp stamp, uint64_t address, unsigned lane) {
    const auto has = [&](unsigned kind) {
      const Stamp* plane = block_->plane(kind, 0);
      return plane != nullptr && plane[address % ShadowBlock::kBytes >> cellShift_] != 0;
    };
    if (has(kAccessWrites) || has(kAccessWrites | kAccessIsAtomic) || std::exchange(isReported_, true)) return;
    thread_.reporter_.unwrittenRead({stamp, objectOf(lane), address, cellBytes_});
  }

  [[gnu::noinline]] void race(Stamp stamp, Stamp earlier, uint64_t address, unsigned lane) {
    if ((earlier & kStampMayRelease) != 0 && (mode_ & kAccessMayAcquire) != 0) return;
    if ((thread_.checks_ & kCheckRaces) == 0 || thread_.order_.hasParted() || std::exchange(isReported_, true)) return;
    thread_.reporter_.race({stamp, objectOf(lane), address, cellBytes_}, earlier);
  }

  ThreadShadow& thread_;
  const SpaceOrder& order_;
  const Stamp stamp_;
  const uint32_t mode_;
  const LaneRow* const rows_;
  bool isReported_ = false;  ///< for this lane

  ShadowBlock* block_ = nullptr;
  uint64_t number_ = UINT64_MAX;
  unsigned cellShift_ = 0;
  uint64_t cellBytes_ = 1;
  Stamp* first_ = nullptr;
  Stamp* second_ = nullptr;
  uint64_t* values_ = nullptr;
  unsigned rivalCount_ = 0;
  std::array<const Stamp*, ShadowBlock::kPlanes> rivals_;
};

}  // namespace lockstep
