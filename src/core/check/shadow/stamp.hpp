// A stamp is what the shadow memory remembers of one access, in 64 bits. No access has the stamp 0.
#pragma once

#include <algorithm>
#include <bit>

#include "core/launch.hpp"

namespace lockstep {

using Stamp = uint64_t;

inline constexpr unsigned kStampSiteBits = 18;
inline constexpr Stamp kStampSite = (Stamp{1} << kStampSiteBits) - 1;
inline constexpr Stamp kStampIsAsync = Stamp{1} << kStampSiteBits;
inline constexpr Stamp kStampMayRelease = kStampIsAsync << 1;
/// The write replaced one of another value, by its own group; or by its own work-item, with no barrier between.
inline constexpr Stamp kStampVariedInGroup = kStampIsAsync << 2;
inline constexpr Stamp kStampVariedInItem = kStampIsAsync << 3;
inline constexpr unsigned kStampClockShift = kStampSiteBits + 4;
inline constexpr Stamp kStampTick = Stamp{1} << kStampClockShift;

/// Above the site and the flags lie the group's clock, the linear local id and the linear group id. The ids take what
/// the launch needs, and the clock gets the rest.
struct StampLayout {
  StampLayout(const LaunchHeader& launch, unsigned subGroupSize)
      : groupShift(64 - bitsFor(volumeOf(launch.groupCount))),
        itemShift(std::max(groupShift - bitsFor(volumeOf(launch.localSize)), kStampClockShift + 1)),
        clockMask((Stamp{1} << itemShift) - kStampTick),
        subGroupSize(subGroupSize) {}

  uint64_t groupOf(Stamp stamp) const { return stamp >> groupShift; }
  uint64_t itemOf(Stamp stamp) const { return (stamp & ((Stamp{1} << groupShift) - 1)) >> itemShift; }

  unsigned groupShift;
  unsigned itemShift;
  Stamp clockMask;
  unsigned subGroupSize;

 private:
  static unsigned bitsFor(uint64_t count) {
    constexpr unsigned kMostBits = 32;
    return std::clamp<unsigned>(std::bit_width(count - 1), 1, kMostBits);
  }
};

}  // namespace lockstep
