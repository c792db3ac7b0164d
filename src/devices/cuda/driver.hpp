// The part of the CUDA driver API that the GPU device uses, declared here so that no toolkit is needed.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace lockstep::cuda {

using ContextHandle = struct OpaqueContext*;
using StreamHandle = struct OpaqueStream*;
using EventHandle = struct OpaqueEvent*;
using ModuleHandle = struct OpaqueModule*;
using FunctionHandle = struct OpaqueFunction*;
using LinkHandle = struct OpaqueLink*;
using MemoryHandle = uint64_t;
/// The driver has a 64-bit integer in its place.
using DevicePointer = std::byte*;

// NOLINTBEGIN(performance-enum-size): these are passed as the driver's own enumerations
enum class Result : int {
  Success = 0,
  OutOfMemory = 2,
  Deinitialized = 4,
  NotReady = 600,
};

enum class DeviceAttribute : int {
  ClockKilohertz = 13,
  MultiprocessorCount = 16,
  EccEnabled = 32,
  L2CacheBytes = 38,
  ComputeCapabilityMajor = 75,
  ComputeCapabilityMinor = 76,
  MaxSharedBytesOptIn = 97,
  HasVirtualMemory = 102,
};

enum class FunctionAttribute : int {
  MaxThreadsPerBlock = 0,
  StaticSharedBytes = 1,
  LocalBytes = 3,
  Registers = 4,
  MaxDynamicSharedBytes = 8,
};

enum class JitOption : int { ErrorLog = 5, ErrorLogBytes = 6 };
enum class MemoryType : int { Host = 1, Device = 2 };
// NOLINTEND(performance-enum-size)

inline constexpr unsigned kNonBlockingStream = 1;
inline constexpr unsigned kEventWithoutTiming = 2;
inline constexpr int kPtxInput = 1;

/// CUDA_MEMCPY2D.
struct Copy2d {
  struct Side {
    size_t x = 0;
    size_t y = 0;
    MemoryType type = MemoryType::Host;
    void* host = nullptr;
    DevicePointer device = nullptr;
    void* array = nullptr;
    size_t pitch = 0;
  };

  Side from;
  Side to;
  size_t rowBytes = 0;
  size_t rows = 0;
};

/// CUmemLocation, for a device.
struct MemoryLocation {
  int type = 1;
  int device = 0;
};

/// CUmemAllocationProp, for plain memory of a device.
struct AllocationProperties {
  int type = 1;
  int handleTypes = 0;
  MemoryLocation location;
  void* windowsData = nullptr;
  uint64_t flags = 0;
};

/// CUmemAccessDesc, for reading and writing.
struct MemoryAccess {
  MemoryLocation location;
  int flags = 3;
};

/// The driver's function `name`. Throws an Error if there is none.
void* findEntry(const char* name);

template <class... Parameters>
class Entry {
 public:
  Entry(const char* name) : name_(name), function_(reinterpret_cast<Result (*)(Parameters...)>(findEntry(name))) {}
  const char* name() const { return name_; }
  Result operator()(Parameters... arguments) const { return function_(arguments...); }

 private:
  const char* name_;
  Result (*function_)(Parameters...);
};

struct Driver {
  Entry<unsigned> init = "cuInit";
  Entry<int*> version = "cuDriverGetVersion";
  Entry<Result, const char**> errorText = "cuGetErrorString";

  Entry<int*> deviceCount = "cuDeviceGetCount";
  Entry<int*, int> device = "cuDeviceGet";
  Entry<char*, int, int> deviceName = "cuDeviceGetName";
  Entry<uint8_t*, int> deviceUuid = "cuDeviceGetUuid_v2";  ///< 16 bytes; this version tells MIG instances apart
  Entry<size_t*, int> deviceMemory = "cuDeviceTotalMem_v2";
  Entry<int*, DeviceAttribute, int> deviceAttribute = "cuDeviceGetAttribute";
  Entry<ContextHandle*, int> retainContext = "cuDevicePrimaryCtxRetain";
  Entry<ContextHandle*> currentContext = "cuCtxGetCurrent";
  Entry<ContextHandle> pushContext = "cuCtxPushCurrent_v2";
  Entry<ContextHandle*> popContext = "cuCtxPopCurrent_v2";

  Entry<DevicePointer*, size_t> allocate = "cuMemAlloc_v2";
  Entry<DevicePointer> free = "cuMemFree_v2";
  Entry<std::byte**, size_t> allocatePinned = "cuMemAllocHost_v2";
  Entry<size_t*, const AllocationProperties*, int> granularity = "cuMemGetAllocationGranularity";
  Entry<DevicePointer*, size_t, size_t, DevicePointer, uint64_t> reserveAddresses = "cuMemAddressReserve";
  Entry<DevicePointer, size_t> freeAddresses = "cuMemAddressFree";
  Entry<MemoryHandle*, size_t, const AllocationProperties*, uint64_t> createMemory = "cuMemCreate";
  Entry<MemoryHandle> releaseMemory = "cuMemRelease";
  Entry<DevicePointer, size_t, size_t, MemoryHandle, uint64_t> map = "cuMemMap";
  Entry<DevicePointer, size_t> unmap = "cuMemUnmap";
  Entry<DevicePointer, size_t, const MemoryAccess*, size_t> setAccess = "cuMemSetAccess";

  Entry<DevicePointer, const void*, size_t, StreamHandle> upload = "cuMemcpyHtoDAsync_v2";
  Entry<void*, DevicePointer, size_t, StreamHandle> download = "cuMemcpyDtoHAsync_v2";
  Entry<DevicePointer, DevicePointer, size_t, StreamHandle> copy = "cuMemcpyDtoDAsync_v2";
  Entry<const Copy2d*, StreamHandle> copy2d = "cuMemcpy2DAsync_v2";
  Entry<DevicePointer, uint8_t, size_t, StreamHandle> fill8 = "cuMemsetD8Async";
  Entry<DevicePointer, uint32_t, size_t, StreamHandle> fill32 = "cuMemsetD32Async";

  Entry<StreamHandle*, unsigned> createStream = "cuStreamCreate";
  Entry<StreamHandle> destroyStream = "cuStreamDestroy_v2";
  Entry<EventHandle*, unsigned> createEvent = "cuEventCreate";
  Entry<EventHandle, StreamHandle> recordEvent = "cuEventRecord";
  Entry<EventHandle> queryEvent = "cuEventQuery";
  Entry<float*, EventHandle, EventHandle> elapsedMilliseconds = "cuEventElapsedTime";

  Entry<unsigned, const JitOption*, uintptr_t*, LinkHandle*> createLink = "cuLinkCreate_v2";
  Entry<LinkHandle, int, const void*, size_t, const char*, unsigned, const JitOption*, uintptr_t*> addToLink =
      "cuLinkAddData_v2";
  Entry<LinkHandle, const char**, size_t*> completeLink = "cuLinkComplete";
  Entry<LinkHandle> destroyLink = "cuLinkDestroy";
  Entry<ModuleHandle*, const void*> loadModule = "cuModuleLoadData";
  Entry<ModuleHandle> unloadModule = "cuModuleUnload";
  Entry<FunctionHandle*, ModuleHandle, const char*> findFunction = "cuModuleGetFunction";
  Entry<int*, FunctionAttribute, FunctionHandle> functionAttribute = "cuFuncGetAttribute";
  Entry<FunctionHandle, FunctionAttribute, int> setFunctionAttribute = "cuFuncSetAttribute";
  /// The grid, the block, the dynamic shared memory, the stream and the parameters.
  Entry<FunctionHandle, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned, StreamHandle,
        const void**, void**>
      launch = "cuLaunchKernel";
};

/// Opens the driver's library at the first call. Throws an Error if that fails.
const Driver& driver();

/// The driver's words for a result.
std::string describe(Result result);

/// Throws an Error unless `result` is a success.
void check(Result result, const char* call);

/// For calls that need no context.
template <class... Parameters, class... Arguments>
void call(Entry<Parameters...> Driver::* entry, Arguments... arguments) {
  check((driver().*entry)(arguments...), (driver().*entry).name());
}

}  // namespace lockstep::cuda
