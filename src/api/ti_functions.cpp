#include "api/ti_functions.hpp"

#include <map>
#include <mutex>

#include "api/entry.hpp"
#include "core/check/api_checks.hpp"
#include "core/check/known_memory.hpp"
#include "core/host_memory.hpp"
#include "core/kernel.hpp"
#include "core/platform.hpp"

namespace lockstep {
namespace {

/// The blocks that the application has from `__malloc_ddr` and `__malloc_msmc`.
class MallocedBlocks {
 public:
  /// Never destroyed: static destructors may free blocks.
  static MallocedBlocks& instance() {
    static MallocedBlocks& blocks = *new MallocedBlocks;
    return blocks;
  }

  void* add(std::unique_ptr<Allocation> memory, size_t bytes) {
    const std::lock_guard lock(mutex_);
    Address start = memory->address();
    blocks_[start] = {std::move(memory), start + bytes, makeKnown(globalObject(ObjectRole::HostBlock, start, bytes))};
    countHeld(kNoun, 1);
    return start;
  }

  bool remove(const void* start) {
    const std::lock_guard lock(mutex_);
    if (blocks_.erase(start) == 0) return false;
    countHeld(kNoun, -1);
    return true;
  }

  bool contain(const void* pointer) {
    const std::lock_guard lock(mutex_);
    const auto next = blocks_.upper_bound(pointer);
    return next != blocks_.begin() && std::less()(pointer, std::prev(next)->second.end);
  }

 private:
  static constexpr const char* kNoun = "host-allocated block";

  struct Block {
    std::unique_ptr<Allocation> memory;
    const void* end = nullptr;
    std::shared_ptr<const void> known;  ///< to the checker
  };

  std::mutex mutex_;
  std::map<const void*, Block> blocks_;
};

void* mallocDdr(size_t bytes) {
  return api::produce(nullptr, nullptr, [&] {
    return bytes != 0 ? MallocedBlocks::instance().add(hostMemory().allocate(bytes), bytes) : nullptr;
  });
}

void* mallocMsmc(size_t bytes) {
  return api::produce(nullptr, nullptr, [&] {
    const std::vector<Ref<Device>> devices = rootDevices(CL_DEVICE_TYPE_ACCELERATOR);
    OnChipMemory* memory = devices.empty() ? nullptr : devices.front()->onChipMemory();
    require(memory != nullptr, CL_DEVICE_NOT_FOUND, "only the DSP has MSMC memory, and LOCKSTEP_DEVICES selects none");
    return bytes != 0 ? MallocedBlocks::instance().add(memory->allocate(bytes), bytes) : nullptr;
  });
}

void freeDdrOrMsmc(void* block) {
  api::call(nullptr, [&] {
    if (block == nullptr || MallocedBlocks::instance().remove(block)) return;
    throw Error(CL_INVALID_VALUE, "the pointer is not from __malloc_ddr or __malloc_msmc, or has been freed already",
                Error::Volume::Loud);
  });
}

int isInMallocedRegion(void* pointer) {
  return MallocedBlocks::instance().contain(pointer) ? 1 : 0;
}

cl_int setKernelTimeout(cl_kernel kernel, cl_uint milliseconds) {
  return api::call(kernel, [&] { unwrap<Kernel>(kernel).setTimeoutMilliseconds(milliseconds); });
}

}  // namespace

void* findTiFunction(std::string_view name) {
  if (name == "__malloc_ddr") return reinterpret_cast<void*>(mallocDdr);
  if (name == "__malloc_msmc") return reinterpret_cast<void*>(mallocMsmc);
  if (name == "__free_ddr" || name == "__free_msmc") return reinterpret_cast<void*>(freeDdrOrMsmc);
  if (name == "__is_in_malloced_region") return reinterpret_cast<void*>(isInMallocedRegion);
  if (name == "__ti_set_kernel_timeout_ms") return reinterpret_cast<void*>(setKernelTimeout);
  return nullptr;
}

}  // namespace lockstep
