// What the cache remembers of a kernel's tuning, so that the next process starts where this one got to.
#pragma once

#include <span>
#include <vector>

#include "core/launch.hpp"
#include "protocol/hash.hpp"

namespace lockstep {

struct TuningNote {
  Assumptions assumptions;
  uint32_t candidate = 0;
  bool isWinner = false;  ///< false while other candidates remain to be tried
};

/// `generalKey` is the cache key of the variant that the tuned ones improve on.
std::vector<TuningNote> loadTuningNotes(const Hash& generalKey);
void storeTuningNotes(const Hash& generalKey, std::span<const TuningNote> notes);

}  // namespace lockstep
