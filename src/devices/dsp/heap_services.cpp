#include "devices/dsp/misuse.hpp"
#include "devices/dsp/service_table.hpp"
#include "protocol/ti/dsp_c.h"

namespace lockstep {
namespace {

/// The memory object among the kernel's arguments that `start` lies in, or null. Throws if `bytes` reach beyond it.
Ref<Memory> findOwner(const Launch& launch, Address start, size_t bytes) {
  size_t mostRoom = 0;
  for (const Ref<Memory>& operand : launch.operands) {
    if (!operand) continue;
    const size_t offset = reinterpret_cast<uintptr_t>(start) - reinterpret_cast<uintptr_t>(operand->hostAddress());
    if (offset >= operand->size()) continue;
    if (bytes <= operand->size() - offset) return operand;
    mostRoom = std::max(mostRoom, operand->size() - offset);
  }
  require(mostRoom == 0, kMisuse, "the heap has ", bytes, " bytes, but its buffer has room for ", mostRoom);
  return nullptr;
}

template <SharedHeap Chip::* Heap>
struct On {
  static SharedHeap& heap(RunningKernel& kernel) { return kernel.chip().*Heap; }

  static void initialize(RunningKernel& kernel, void* memory, size_t bytes) {
    require(memory != nullptr || bytes == 0, kMisuse, "the heap's memory is null");
    auto* start = static_cast<Address>(memory);
    Ref<Memory> owner = findOwner(kernel.launch(), start, bytes);
    // MSMC lasts by itself, and a buffer that was kept would block the room for others.
    if (kernel.chip().msmc.contains(start)) owner = nullptr;
    heap(kernel).initialize(start, bytes, std::move(owner));
  }
  static void* malloc(RunningKernel& kernel, size_t bytes) { return heap(kernel).allocate(bytes); }
  static void* calloc(RunningKernel& kernel, size_t count, size_t bytes) {
    return heap(kernel).allocateZeroed(count, bytes);
  }
  static void* realloc(RunningKernel& kernel, void* block, size_t bytes) {
    return heap(kernel).reallocate(static_cast<Address>(block), bytes);
  }
  static void* memalign(RunningKernel& kernel, size_t alignment, size_t bytes) {
    return heap(kernel).allocate(bytes, alignment);
  }
  static void free(RunningKernel& kernel, void* block) { heap(kernel).free(static_cast<Address>(block)); }
};

using InDdr = On<&Chip::ddrHeap>;
using InMsmc = On<&Chip::msmcHeap>;

void initializeL2(RunningKernel& kernel, void* memory, size_t bytes) {
  kernel.core().memory.initializeHeap(static_cast<Address>(memory), bytes);
}

void* mallocL2(RunningKernel& kernel, size_t bytes) {
  return kernel.core().memory.allocate(bytes);
}

}  // namespace

std::span<const Service> heapServices() {
  static const std::array table{
      SERVICE(__heap_init_ddr, InDdr::initialize),   SERVICE(__malloc_ddr, InDdr::malloc),
      SERVICE(__calloc_ddr, InDdr::calloc),          SERVICE(__realloc_ddr, InDdr::realloc),
      SERVICE(__memalign_ddr, InDdr::memalign),      SERVICE(__free_ddr, InDdr::free),
      SERVICE(__heap_init_msmc, InMsmc::initialize), SERVICE(__malloc_msmc, InMsmc::malloc),
      SERVICE(__calloc_msmc, InMsmc::calloc),        SERVICE(__realloc_msmc, InMsmc::realloc),
      SERVICE(__memalign_msmc, InMsmc::memalign),    SERVICE(__free_msmc, InMsmc::free),
      SERVICE(__heap_init_l2, initializeL2),         SERVICE(__malloc_l2, mallocL2),
  };
  return table;
}

}  // namespace lockstep
