#pragma once

#include <mutex>
#include <unordered_map>

#include "core/check/shadow/shadow_block.hpp"

namespace lockstep {

/// Finds shadow blocks by address, so that buffers which share bytes share their shadow. All that it points to lies in
/// the arenas of those who use it.
class BlockTable {
 public:
  /// One thread's way into a table.
  class Cursor {
   public:
    Cursor(BlockTable& table, ShadowArena& arena) : table_(table), arena_(arena) {}

    /// Where the block with this number is or belongs.
    std::atomic_ref<ShadowBlock*> slot(uint64_t number) {
      const uint64_t key = number / kLeafSlots;
      Recent& recent = recent_[key % recent_.size()];
      if (recent.key != key) recent = {key, table_.leaf(key, arena_)};
      return std::atomic_ref(recent.leaf[number % kLeafSlots]);
    }

   private:
    struct Recent {
      uint64_t key = UINT64_MAX;
      ShadowBlock** leaf = nullptr;
    };

    BlockTable& table_;
    ShadowArena& arena_;
    std::array<Recent, 256> recent_;
  };

 private:
  static constexpr uint64_t kLeafSlots = 2048;

  ShadowBlock** leaf(uint64_t key, ShadowArena& arena) {
    const std::lock_guard lock(mutex_);
    ShadowBlock**& leaf = leaves_[key];
    if (leaf == nullptr) leaf = new (arena.allocate(kLeafSlots)) ShadowBlock*[kLeafSlots]();
    return leaf;
  }

  std::mutex mutex_;
  std::unordered_map<uint64_t, ShadowBlock**> leaves_;
};

}  // namespace lockstep
