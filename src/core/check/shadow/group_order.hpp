// What orders the accesses of the work-group that a thread is running.
#pragma once

#include <optional>

#include "core/check/shadow/stamp.hpp"
#include "protocol/check_shadow.hpp"

namespace lockstep {

/// What lies between an earlier access and a present one: the more, the more it takes to order them.
enum class Distance : uint8_t { Ordered, InSubGroup, InGroup, BetweenGroups };

/// The order in one address space. Times are clocks, in their place in a stamp.
struct SpaceOrder {
  StampLayout layout;
  Stamp lastBarrier = 0;
  Stamp lastWait = 0;
  bool hasOneItem = false;                      ///< if so, it starts each copy itself, after its earlier accesses
  const Stamp* lastSubGroupBarriers = nullptr;  ///< null before the first

  [[gnu::always_inline]] Distance distance(Stamp earlier, Stamp now) const {
    const Stamp differing = earlier ^ now;
    if (differing >> layout.groupShift != 0) return earlier == 0 ? Distance::Ordered : Distance::BetweenGroups;
    const Stamp time = earlier & layout.clockMask;
    if (((earlier | now) & kStampIsAsync) != 0) [[unlikely]] {
      const bool isOver = (earlier & kStampIsAsync) != 0 ? time < lastWait : time < lastBarrier || hasOneItem;
      return isOver ? Distance::Ordered : Distance::InGroup;
    }
    const uint64_t otherItem = differing >> layout.itemShift;
    if (time < lastBarrier || otherItem == 0) return Distance::Ordered;
    if (otherItem >= layout.subGroupSize) return Distance::InGroup;
    const bool isFenced =
        lastSubGroupBarriers != nullptr && time < lastSubGroupBarriers[layout.itemOf(now) / layout.subGroupSize];
    return isFenced ? Distance::Ordered : Distance::InSubGroup;
  }
};

/// A barrier at which one work-item waits and another does not.
struct Parting {
  uint32_t site = 0;
  uint64_t waitingItem = 0;
  uint64_t otherItem = 0;
  std::optional<uint32_t> otherSite;  ///< none if that item has finished; `site` if it is in another iteration
  uint64_t arrivedCount = 0;
  uint64_t itemCount = 0;
};

class GroupOrder {
 public:
  explicit GroupOrder(const StampLayout& layout) : spaces_{SpaceOrder{layout}, SpaceOrder{layout}} {}

  void start(uint64_t group, uint64_t itemCount);

  /// The group and the time of an access that is made now.
  Stamp now() const { return group_ | std::min(clock_, spaces_[0].layout.clockMask); }
  const SpaceOrder& in(bool isLocal) const { return spaces_[isLocal ? 0 : 1]; }
  /// If so, barriers no longer say what the program meant to order.
  bool hasParted() const { return hasParted_; }

  /// The arguments are those of the hooks.
  void arrive(uint32_t site, uint32_t active, const LaneRow* rows);
  /// Returns the group's first parting, when it happens.
  std::optional<Parting> resume(uint32_t active);
  void passSubGroupBarrier(uint32_t active, const LaneRow* rows);

 private:
  struct Arrival {
    uint64_t barrier = 0;  ///< counts those that the thread has seen
    uint64_t iteration = 0;
    uint32_t site = 0;
  };

  Parting findParting() const;

  std::array<SpaceOrder, 2> spaces_;  ///< in the order of the FenceBits
  std::array<std::vector<Stamp>, 2> subGroupBarriers_;
  Stamp group_ = 0;
  Stamp clock_ = 0;  ///< beyond what a stamp can hold, all accesses count as ordered
  uint64_t itemCount_ = 0;
  bool hasParted_ = false;

  std::vector<Arrival> arrivals_;  ///< by item
  uint64_t barrier_ = 0;
  uint64_t firstToArrive_ = 0;
  uint64_t arrivedCount_ = 0;
  uint64_t matchingCount_ = 0;  ///< of those that arrived where the first did
  uint64_t fences_ = 0;
  int64_t resumingCount_ = 0;  ///< of those that have yet to leave the last barrier
};

}  // namespace lockstep
