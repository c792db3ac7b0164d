// The shadow of 512 aligned bytes, for one launch.
#pragma once

#include <atomic>

#include "core/check/shadow/shadow_arena.hpp"
#include "core/check/shadow/stamp.hpp"

namespace lockstep {

/// The bytes are divided into cells, as large as the accesses so far allow. A *plane* has a stamp for each cell, and
/// exists once it is needed. Each kind of access has two, so that the work-item that comes last cannot hide all others.
class ShadowBlock {
 public:
  static constexpr uint64_t kBytes = 512;
  /// The bits kAccessWrites and kAccessIsAtomic.
  static constexpr unsigned kKinds = 4;
  static constexpr unsigned kPlanes = 2 * kKinds;

  void lock() {
    if (isLocked_.exchange(true, std::memory_order_acquire)) lockSlowly();
  }
  void unlock() { isLocked_.store(false, std::memory_order_release); }

  unsigned cellShift() const { return cellShift_; }
  Stamp* plane(unsigned kind, unsigned which) const { return planes_[(2 * kind) + which]; }
  Stamp* makePlane(unsigned kind, unsigned which, ShadowArena& arena);
  /// The bytes that the last plain writes left.
  uint64_t* values(ShadowArena& arena) {
    return values_ != nullptr ? values_ : values_ = arena.allocate(kBytes / sizeof(uint64_t));
  }
  /// Makes cells of 2^shift bytes out of larger ones.
  void refine(unsigned shift, ShadowArena& arena);
  /// Forgets all accesses.
  void clear();

  /// Packs the planes that follow a pattern, as they do where neighbouring items access neighbouring bytes.
  /// Nothing else may then be called before unpack().
  void pack(ShadowArena& arena);
  bool isPacked() const { return packedPlanes_ != 0; }
  /// Returns whether packing it again is likely to pay.
  bool unpack(ShadowArena& arena);

  uint64_t owner = 0;      ///< of local memory: which of the thread's groups the stamps are from
  bool isIgnored = false;  ///< whether it lies in memory that work-items do not share

 private:
  size_t cellCount() const { return kBytes >> cellShift_; }
  void lockSlowly();

  std::atomic<bool> isLocked_ = false;
  uint8_t cellShift_ = 3;
  uint8_t packedPlanes_ = 0;
  uint8_t unpackCount_ = 0;
  std::array<Stamp*, kPlanes> planes_{};
  uint64_t* values_ = nullptr;
};

}  // namespace lockstep
