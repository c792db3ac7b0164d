#include "core/check/shadow/group_order.hpp"

#include <utility>

namespace lockstep {

void GroupOrder::start(uint64_t group, uint64_t itemCount) {
  group_ = group << spaces_[0].layout.groupShift;
  clock_ = kStampTick;
  for (SpaceOrder& space : spaces_) space = {space.layout, clock_, clock_, itemCount == 1};
  itemCount_ = itemCount;
  hasParted_ = false;
  arrivedCount_ = 0;
  resumingCount_ = 0;
}

void GroupOrder::arrive(uint32_t site, uint32_t active, const LaneRow* rows) {
  if (active == 0 || hasParted_) return;
  if (arrivedCount_ == 0) {
    const unsigned lane = std::countr_zero(active);
    if (arrivals_.size() < itemCount_) arrivals_.resize(itemCount_);
    ++barrier_;
    firstToArrive_ = rows[0][lane];
    fences_ = rows[1][lane];
    matchingCount_ = 0;
  }
  for (; active != 0; active &= active - 1) {
    const unsigned lane = std::countr_zero(active);
    arrivals_[rows[0][lane]] = {barrier_, rows[2][lane], site};
    const Arrival& first = arrivals_[firstToArrive_];
    matchingCount_ += first.site == site && first.iteration == rows[2][lane] ? 1 : 0;
    ++arrivedCount_;
  }
}

Parting GroupOrder::findParting() const {
  const Arrival& first = arrivals_[firstToArrive_];
  const auto other = std::ranges::find_if(arrivals_, [&](const Arrival& arrival) {
    return arrival.barrier != barrier_ || arrival.site != first.site || arrival.iteration != first.iteration;
  });
  return {first.site,
          firstToArrive_,
          static_cast<uint64_t>(other - arrivals_.begin()),
          other->barrier == barrier_ ? std::optional(other->site) : std::nullopt,
          matchingCount_,
          itemCount_};
}

std::optional<Parting> GroupOrder::resume(uint32_t active) {
  if (active == 0 || hasParted_) return std::nullopt;
  if (resumingCount_ == 0) {
    hasParted_ = matchingCount_ != itemCount_;
    if (hasParted_) return findParting();
    resumingCount_ = static_cast<int64_t>(std::exchange(arrivedCount_, 0));
    clock_ += kStampTick;
    for (unsigned index = 0; index < spaces_.size(); ++index) {
      if ((fences_ >> index & 1) != 0) spaces_[index].lastBarrier = clock_;
      if ((fences_ & kFenceCopies) != 0) spaces_[index].lastWait = clock_;
    }
  }
  resumingCount_ -= std::popcount(active);
  return std::nullopt;
}

void GroupOrder::passSubGroupBarrier(uint32_t active, const LaneRow* rows) {
  if (active == 0) return;
  const unsigned lane = std::countr_zero(active);
  const unsigned width = spaces_[0].layout.subGroupSize;
  clock_ += kStampTick;
  for (unsigned index = 0; index < spaces_.size(); ++index) {
    if ((rows[1][lane] >> index & 1) == 0) continue;
    std::vector<Stamp>& times = subGroupBarriers_[index];
    if (spaces_[index].lastSubGroupBarriers == nullptr) times.assign(divideRoundingUp(itemCount_, width), 0);
    spaces_[index].lastSubGroupBarriers = times.data();
    times[rows[0][lane] / width] = clock_;
  }
}

}  // namespace lockstep
