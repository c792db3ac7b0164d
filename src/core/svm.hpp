// A context's shared virtual memory.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "core/device.hpp"
#include "core/mapping.hpp"

namespace lockstep {

class Storage;

/// Where a device has memory of its own, a coarse-grained allocation is *mirrored*: it has a Storage, whose copies on
/// the host and on the device lie at one address. Any other allocation is plain memory of the host.
class SvmHeap {
 public:
  explicit SvmHeap(std::span<const Ref<Device>> devices);

  void* allocate(size_t bytes, size_t alignment, cl_svm_mem_flags flags);
  /// False if `pointer` is not the start of an allocation.
  bool free(void* pointer);
  /// The whole allocation that `pointer` lies in.
  std::optional<std::span<std::byte>> find(const void* pointer) const;
  /// The storage that `pointer` lies in and its offset there, or null and 0.
  std::pair<std::shared_ptr<Storage>, size_t> findMirrored(const void* pointer) const;
  /// A kernel may follow pointers into any of them.
  std::vector<std::shared_ptr<Storage>> allMirrored() const;
  OpenMappings& mappings() { return mappings_; }

 private:
  struct Block {
    std::unique_ptr<Allocation> allocation;
    size_t bytes;
    std::shared_ptr<Storage> mirrored;    ///< if so, it has the allocation
    std::shared_ptr<const void> known;    ///< to the checker
    std::shared_ptr<const void> written;  ///< which of its bytes are, likewise
  };

  std::vector<MemorySpace*> deviceSpaces_;
  OpenMappings mappings_;
  mutable std::mutex mutex_;
  std::map<const void*, Block> blocks_;
};

}  // namespace lockstep
