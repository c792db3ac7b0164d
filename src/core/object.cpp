#include "core/object.hpp"

namespace lockstep {

bool Object::releaseForApplication() {
  uint64_t counts = counts_.load(std::memory_order_relaxed);
  do {
    if (counts < kApplicationRef) return false;
  } while (!counts_.compare_exchange_weak(counts, counts - kApplicationRef, std::memory_order_acq_rel));
  if (counts == kApplicationRef) delete this;
  return true;
}

}  // namespace lockstep
