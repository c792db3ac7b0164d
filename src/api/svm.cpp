// Shared virtual memory. Migrating it only takes a place in the order: a kernel fetches what it needs.
#include <bit>

#include "api/checks.hpp"
#include "api/memory.hpp"
#include "core/check/shadow/written_bytes.hpp"

namespace lockstep {
namespace {

/// The size of a huge page.
constexpr cl_uint kMaxSvmAlignment = 2 << 20;

using FreeFunction = void(CL_CALLBACK*)(cl_command_queue queue, cl_uint count, void** pointers, void* userData);

void checkSvmFlags(const Context& context, cl_svm_mem_flags flags) {
  constexpr cl_svm_mem_flags kSharing = CL_MEM_SVM_FINE_GRAIN_BUFFER | CL_MEM_SVM_ATOMICS;
  constexpr cl_svm_mem_flags kAccess = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
  require((flags & ~(kSharing | kAccess)) == 0, CL_INVALID_VALUE, "unknown SVM flags in ", flags);
  checkMemoryFlags(flags & kAccess);
  require((flags & kSharing) != CL_MEM_SVM_ATOMICS, CL_INVALID_VALUE,
          "CL_MEM_SVM_ATOMICS needs CL_MEM_SVM_FINE_GRAIN_BUFFER");
  cl_device_svm_capabilities needed = CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
  if ((flags & CL_MEM_SVM_FINE_GRAIN_BUFFER) != 0) needed |= CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
  if ((flags & CL_MEM_SVM_ATOMICS) != 0) needed |= CL_DEVICE_SVM_ATOMICS;
  const auto supports = [&](const Ref<Device>& device) {
    return (device->description().svmCapabilities & needed) == needed;
  };
  require(std::ranges::any_of(context.devices(), supports), CL_INVALID_VALUE, "no device supports this kind of SVM");
}

/// The commands take any of the host's memory, but must not run over the end of an allocation that we know.
/// Returns whether `pointer` is in one.
bool checkSvmRange(Context& context, const void* pointer, size_t size) {
  checkHostPointer(pointer);
  const auto allocation = context.svm().find(pointer);
  if (!allocation) return false;
  const size_t offset = static_cast<const std::byte*>(pointer) - allocation->data();
  require(addSizes(offset, size) <= allocation->size(), CL_INVALID_VALUE, size, " bytes at offset ", offset,
          " do not lie inside an SVM allocation of ", allocation->size());
  return true;
}

struct FreeWork {
  Queue& queue;
  std::vector<void*> pointers;
  FreeFunction function;
  void* userData;

  void run(Stream& /*stream*/) {
    if (function != nullptr) return function(queue.handle(), pointers.size(), pointers.data(), userData);
    for (void* pointer : pointers) queue.context().svm().free(pointer);
  }
  static bool isBrief(Stream& /*stream*/) { return false; }
};

}  // namespace
}  // namespace lockstep

using namespace lockstep;

void* clSVMAlloc(cl_context handle, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
  return api::produce(handle, nullptr, [&] {
    Context& context = unwrap<Context>(handle);
    checkSvmFlags(context, flags);
    checkAllocationSize(context, size);
    require(std::popcount(alignment) <= 1 && alignment <= kMaxSvmAlignment, CL_INVALID_VALUE, "the alignment ",
            alignment, " is not a power of two up to ", kMaxSvmAlignment);
    return context.svm().allocate(size, alignment, flags);
  });
}

void clSVMFree(cl_context context, void* pointer) {
  api::call(context, [&] {
    require(unwrap<Context>(context).svm().free(pointer) || pointer == nullptr, CL_INVALID_VALUE,
            "the pointer is not from clSVMAlloc in this context, or has been freed");
  });
}

cl_int clEnqueueSVMFree(cl_command_queue queue, cl_uint count, void** pointers, FreeFunction function, void* userData,
                        cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    require((count == 0) == (pointers == nullptr), CL_INVALID_VALUE,
            "the list of pointers must be null if and only if its length is 0");
    enqueue.submit<FreeWork>(
        CL_COMMAND_SVM_FREE,
        FreeWork{enqueue.queue(), std::vector<void*>(pointers, pointers + count), function, userData});
  });
}

cl_int clEnqueueSVMMemcpy(cl_command_queue queue, cl_bool blocking, void* to, const void* from, size_t size,
                          cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    checkSvmRange(enqueue.context(), to, size);
    checkSvmRange(enqueue.context(), from, size);
    const auto [low, high] = std::minmax({reinterpret_cast<uintptr_t>(to), reinterpret_cast<uintptr_t>(from)});
    require(high - low >= size, CL_MEM_COPY_OVERLAP, "the source and the destination overlap");
    enqueue.blockIf(blocking);
    const SvmHeap& svm = enqueue.context().svm();
    enqueue.submit<CopyWork>(CL_COMMAND_SVM_MEMCPY, Location(svm, to), Location(svm, from), Extent{size, 1, 1});
  });
}

cl_int clEnqueueSVMMemFill(cl_command_queue queue, void* pointer, const void* pattern, size_t patternSize, size_t size,
                           cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    checkSvmRange(enqueue.context(), pointer, size);
    enqueue.submit<FillWork>(CL_COMMAND_SVM_MEMFILL, Location(enqueue.context().svm(), pointer), Extent{size, 1, 1},
                             checkPattern(pattern, patternSize, reinterpret_cast<uintptr_t>(pointer), size));
  });
}

cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool blocking, cl_map_flags flags, void* pointer, size_t size,
                       cl_uint waitCount, const cl_event* waitList, cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    checkSvmRange(enqueue.context(), pointer, size);
    require(size != 0, CL_INVALID_VALUE, "the size is 0");
    checkMapFlags(flags);
    enqueue.blockIf(blocking);
    if (flags != CL_MAP_READ) markWritten(pointer, size);
    const Location place(enqueue.context().svm(), pointer);
    if (place.storage() == nullptr)
      return enqueue.submit<CountedNoWork>(CL_COMMAND_SVM_MAP, CountedNoWork{.bytes = size});
    const Mapping mapping = place.mapping({size, 1, 1}, flags);
    enqueue.submit<MapWork>(CL_COMMAND_SVM_MAP, MapWork{place, mapping});
    enqueue.context().svm().mappings().add(pointer, mapping);
  });
}

cl_int clEnqueueSVMUnmap(cl_command_queue queue, void* pointer, cl_uint waitCount, const cl_event* waitList,
                         cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    checkHostPointer(pointer);
    const Location place(enqueue.context().svm(), pointer);
    const std::optional<Mapping> mapping = enqueue.context().svm().mappings().take(pointer);
    if (!mapping || place.storage() == nullptr) return enqueue.submit<NoWork>(CL_COMMAND_SVM_UNMAP);
    enqueue.submit<UnmapWork>(CL_COMMAND_SVM_UNMAP, UnmapWork{place, *mapping});
  });
}

cl_int clEnqueueSVMMigrateMem(cl_command_queue queue, cl_uint count, const void** pointers, const size_t* sizes,
                              cl_mem_migration_flags flags, cl_uint waitCount, const cl_event* waitList,
                              cl_event* event) {
  return api::call(queue, [&] {
    Enqueue enqueue(queue, waitCount, waitList, event);
    require(count != 0 && pointers != nullptr, CL_INVALID_VALUE, "the list of pointers is empty");
    checkMigrationFlags(flags);
    for (cl_uint i = 0; i < count; ++i) {
      require(checkSvmRange(enqueue.context(), pointers[i], sizes != nullptr ? sizes[i] : 0), CL_INVALID_VALUE,
              "pointer ", i, " is not in an SVM allocation");
    }
    enqueue.submit<NoWork>(CL_COMMAND_SVM_MIGRATE_MEM);
  });
}
