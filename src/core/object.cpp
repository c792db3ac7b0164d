#include "core/object.hpp"

#include "core/check/api_checks.hpp"

namespace lockstep {

const char* nameOf(ObjectKind kind) {
  switch (kind) {
    case ObjectKind::Platform: return "platform";
    case ObjectKind::Device: return "device";
    case ObjectKind::Context: return "context";
    case ObjectKind::Queue: return "queue";
    case ObjectKind::Event: return "event";
    case ObjectKind::Memory: return "memory object";
    case ObjectKind::Sampler: return "sampler";
    case ObjectKind::Program: return "program";
    case ObjectKind::Kernel: return "kernel";
    case ObjectKind::Destroyed: break;
  }
  return "destroyed object";
}

void Object::retainForApplication() {
  if (counts_.fetch_add(kApplicationRef, std::memory_order_relaxed) < kApplicationRef) countHeld(nameOf(kind), 1);
}

bool Object::releaseForApplication() {
  const ObjectKind ownKind = kind;  // Another thread may destroy it once the count is down.
  uint64_t counts = counts_.load(std::memory_order_relaxed);
  do {
    if (counts < kApplicationRef) return false;
  } while (!counts_.compare_exchange_weak(counts, counts - kApplicationRef, std::memory_order_acq_rel));
  if (counts < 2 * kApplicationRef) countHeld(nameOf(ownKind), -1);
  if (counts == kApplicationRef) delete this;
  return true;
}

}  // namespace lockstep
