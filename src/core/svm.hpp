// A context's shared virtual memory.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/device.hpp"

namespace lockstep {

class SvmHeap {
 public:
  void* allocate(size_t bytes, size_t alignment);
  /// False if `pointer` is not the start of an allocation.
  bool free(void* pointer);
  /// The whole allocation that `pointer` lies in.
  std::optional<std::span<std::byte>> find(const void* pointer) const;

 private:
  struct Block {
    std::unique_ptr<Allocation> allocation;
    size_t bytes;
  };

  mutable std::mutex mutex_;
  std::map<const void*, Block> blocks_;
};

}  // namespace lockstep
