#include "mock_cuda.hpp"

#include <sys/mman.h>

#include <algorithm>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "devices/cuda/driver.hpp"

using namespace lockstep;
using namespace lockstep::cuda;

namespace {

constexpr auto kSuccess = Result::Success;
constexpr auto kInvalidValue = static_cast<Result>(1);
constexpr auto kInvalidContext = static_cast<Result>(201);
constexpr auto kIllegalAddress = static_cast<Result>(700);

struct Range {
  std::byte* contents;
  size_t bytes;
};

struct MockEvent {
  std::chrono::steady_clock::time_point time;
  int queries = 0;
};

struct State {
  std::mutex mutex;
  std::map<DevicePointer, Range> ranges;
  size_t usedBytes = 0;
  std::vector<mock::Launch> launches;
  std::array<int, 8> contexts{};
  std::vector<std::unique_ptr<MockEvent>> events;
  int assemblies = 0;
  bool isHeld = false;
  bool faultsNext = false;
  bool hasFaulted = false;
};

State& state() {
  static State& instance = *new State;
  return instance;
}

thread_local int* currentContext = nullptr;
thread_local int* outerContext = nullptr;

int setting(const char* name, int byDefault) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : byDefault;
}

/// Runs `body` as the driver runs a call that needs a context.
Result inContext(const auto& body) {
  const std::lock_guard lock(state().mutex);
  if (currentContext == nullptr) return kInvalidContext;
  if (state().hasFaulted) return kIllegalAddress;
  if constexpr (std::is_void_v<decltype(body())>) {
    body();
    return kSuccess;
  } else {
    return body();
  }
}

template <class T>
Result answer(T* out, std::type_identity_t<T> value) {
  *out = value;
  return kSuccess;
}

std::byte* mapPages(size_t bytes, int protection) {
  return static_cast<std::byte*>(mmap(nullptr, bytes, protection, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
}

/// Ends the process unless the bytes lie within one allocation.
std::byte* contentsAt(DevicePointer address, size_t bytes) {
  const auto after = state().ranges.upper_bound(address);
  if (after == state().ranges.begin()) std::abort();
  const auto& [start, range] = *std::prev(after);
  if (address + bytes > start + range.bytes) std::abort();
  return range.contents + (address - start);
}

Result reserve(DevicePointer* address, size_t bytes) {
  if (bytes > mock::kGpuBytes - state().usedBytes) return Result::OutOfMemory;
  state().usedBytes += bytes;
  *address = mapPages(bytes, PROT_NONE);
  state().ranges[*address] = {mapPages(bytes, PROT_READ | PROT_WRITE), bytes};
  return kSuccess;
}

void release(DevicePointer address) {
  const Range range = state().ranges.extract(address).mapped();
  state().usedBytes -= range.bytes;
  munmap(range.contents, range.bytes);
  munmap(address, range.bytes);
}

std::byte* rowOf(const Copy2d::Side& side, size_t row, size_t bytes) {
  if (side.type == MemoryType::Host) return static_cast<std::byte*>(side.host) + row * side.pitch;
  return contentsAt(side.device + row * side.pitch, bytes);
}

/// For the handles that stand for nothing.
Result dummyHandle(void** handle) {
  return inContext([&] { *handle = &state(); });
}

}  // namespace

std::vector<mock::Launch> mock::takeLaunches() {
  const std::lock_guard lock(state().mutex);
  return std::exchange(state().launches, {});
}

int mock::assemblyCount() {
  const std::lock_guard lock(state().mutex);
  return state().assemblies;
}

void mock::holdStreams(bool holds) {
  const std::lock_guard lock(state().mutex);
  state().isHeld = holds;
}

void mock::faultAtNextLaunch() {
  const std::lock_guard lock(state().mutex);
  state().faultsNext = true;
}

void mock::recover() {
  const std::lock_guard lock(state().mutex);
  state().hasFaulted = false;
}

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter, misc-use-internal-linkage): the driver's
// names
extern "C" {

Result cuInit(unsigned) {
  if (std::getenv("MOCK_CUDA_TRACE") != nullptr) std::fputs("cuInit\n", stderr);
  return static_cast<Result>(setting("MOCK_CUDA_INIT", 0));
}
Result cuDriverGetVersion(int* version) {
  return answer(version, 12040);
}
Result cuGetErrorString(Result result, const char** text) {
  return answer(text, result == kIllegalAddress ? "an illegal memory access" : "a mock error");
}

Result cuDeviceGetCount(int* count) {
  return answer(count, setting("MOCK_CUDA_GPUS", 1));
}
Result cuDeviceGet(int* device, int ordinal) {
  return answer(device, ordinal);
}
Result cuDeviceGetName(char* name, int room, int device) {
  std::snprintf(name, room, "Mock GPU %d", device);
  return kSuccess;
}
Result cuDeviceGetUuid_v2(uint8_t* uuid, int device) {
  std::fill_n(uuid, 16, mock::kFirstUuidByte + device);
  return kSuccess;
}
Result cuDeviceTotalMem_v2(size_t* bytes, int) {
  return answer(bytes, mock::kGpuBytes);
}
Result cuDeviceGetAttribute(int* value, DeviceAttribute name, int) {
  switch (name) {
    case DeviceAttribute::ComputeCapabilityMajor: return answer(value, setting("MOCK_CUDA_ARCHITECTURE", 90) / 10);
    case DeviceAttribute::ComputeCapabilityMinor: return answer(value, setting("MOCK_CUDA_ARCHITECTURE", 90) % 10);
    case DeviceAttribute::MaxSharedBytesOptIn: return answer(value, 227 << 10);
    default: return answer(value, 1);
  }
}
Result cuDevicePrimaryCtxRetain(int** context, int device) {
  return answer(context, &state().contexts.at(device));
}
Result cuCtxGetCurrent(int** context) {
  return answer(context, currentContext);
}
Result cuCtxPushCurrent_v2(int* context) {
  outerContext = std::exchange(currentContext, context);
  return kSuccess;
}
Result cuCtxPopCurrent_v2(int** context) {
  return answer(context, std::exchange(currentContext, outerContext));
}

Result cuMemAlloc_v2(DevicePointer* address, size_t bytes) {
  return inContext([&] { return reserve(address, bytes); });
}
Result cuMemFree_v2(DevicePointer address) {
  return inContext([&] { release(address); });
}
Result cuMemAllocHost_v2(std::byte** address, size_t bytes) {
  return inContext([&] { *address = mapPages(bytes, PROT_READ | PROT_WRITE); });
}
Result cuMemGetAllocationGranularity(size_t* bytes, const void*, int) {
  return answer(bytes, 2U << 20);
}
Result cuMemAddressReserve(DevicePointer* address, size_t bytes, size_t, DevicePointer, uint64_t) {
  return cuMemAlloc_v2(address, bytes);
}
Result cuMemAddressFree(DevicePointer address, size_t) {
  return cuMemFree_v2(address);
}
Result cuMemCreate(MemoryHandle* memory, size_t, const void*, uint64_t) {
  return answer(memory, 1);
}
Result cuMemRelease(MemoryHandle) {
  return kSuccess;
}
Result cuMemMap(DevicePointer, size_t, size_t, MemoryHandle, uint64_t) {
  return kSuccess;
}
Result cuMemUnmap(DevicePointer, size_t) {
  return kSuccess;
}
Result cuMemSetAccess(DevicePointer, size_t, const void*, size_t) {
  return kSuccess;
}

Result cuMemcpyHtoDAsync_v2(DevicePointer to, const void* from, size_t bytes, void*) {
  return inContext([&] { std::memcpy(contentsAt(to, bytes), from, bytes); });
}
Result cuMemcpyDtoHAsync_v2(void* to, DevicePointer from, size_t bytes, void*) {
  return inContext([&] { std::memcpy(to, contentsAt(from, bytes), bytes); });
}
Result cuMemcpyDtoDAsync_v2(DevicePointer to, DevicePointer from, size_t bytes, void*) {
  return inContext([&] { std::memcpy(contentsAt(to, bytes), contentsAt(from, bytes), bytes); });
}
Result cuMemcpy2DAsync_v2(const Copy2d* copy, void*) {
  const size_t bytes = copy->rowBytes;
  if (std::min(copy->to.pitch, copy->from.pitch) < bytes) return kInvalidValue;
  return inContext([&] {
    for (size_t row = 0; row < copy->rows; ++row)
      std::memcpy(rowOf(copy->to, row, bytes), rowOf(copy->from, row, bytes), bytes);
  });
}
Result cuMemsetD8Async(DevicePointer to, uint8_t value, size_t count, void*) {
  return inContext([&] { std::memset(contentsAt(to, count), value, count); });
}
Result cuMemsetD32Async(DevicePointer to, uint32_t value, size_t count, void*) {
  if (reinterpret_cast<uintptr_t>(to) % sizeof value != 0) return kInvalidValue;
  return inContext(
      [&] { std::fill_n(reinterpret_cast<uint32_t*>(contentsAt(to, count * sizeof value)), count, value); });
}

Result cuStreamCreate(void** stream, unsigned) {
  return dummyHandle(stream);
}
Result cuStreamDestroy_v2(void*) {
  return kSuccess;
}
Result cuEventCreate(MockEvent** event, unsigned) {
  return inContext([&] { *event = state().events.emplace_back(std::make_unique<MockEvent>()).get(); });
}
Result cuEventRecord(MockEvent* event, void*) {
  return inContext([&] { *event = {std::chrono::steady_clock::now()}; });
}
/// Never at the first try, so that waiting is exercised.
Result cuEventQuery(MockEvent* event) {
  return inContext([&] { return state().isHeld || event->queries++ == 0 ? Result::NotReady : kSuccess; });
}
Result cuEventElapsedTime(float* milliseconds, const MockEvent* start, const MockEvent* end) {
  return inContext([&] { *milliseconds = std::chrono::duration<float, std::milli>(end->time - start->time).count(); });
}

Result cuLinkCreate_v2(unsigned, const void*, void*, void** link) {
  return dummyHandle(link);
}
Result cuLinkAddData_v2(void*, int, const char* ptx, size_t, const char*, unsigned, const void*, void*) {
  return std::strstr(ptx, ".entry") != nullptr ? kSuccess : kInvalidValue;
}
Result cuLinkComplete(void*, const char** cubin, size_t* bytes) {
  *cubin = "cubin";
  *bytes = std::strlen(*cubin);
  return inContext([] { ++state().assemblies; });
}
Result cuLinkDestroy(void*) {
  return kSuccess;
}
Result cuModuleLoadData(void** module, const void*) {
  return dummyHandle(module);
}
Result cuModuleUnload(void*) {
  return kSuccess;
}
Result cuModuleGetFunction(void** function, void*, const char*) {
  return dummyHandle(function);
}
Result cuFuncGetAttribute(int* value, FunctionAttribute name, void*) {
  return answer(value, name == FunctionAttribute::MaxThreadsPerBlock ? 1024 : 0);
}
Result cuFuncSetAttribute(void*, FunctionAttribute, int) {
  return kSuccess;
}
Result cuLaunchKernel(void*, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                      unsigned blockZ, unsigned sharedBytes, void*, void**, void**) {
  if (std::max(gridY, gridZ) > 65535 || blockZ > 64 || blockX * blockY * blockZ > 1024) return kInvalidValue;
  return inContext([&] {
    const auto gpu = static_cast<int>(currentContext - state().contexts.data());
    state().launches.push_back({gpu, {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes});
    state().hasFaulted = std::exchange(state().faultsNext, false);
  });
}

}  // extern "C"
// NOLINTEND(readability-identifier-naming, readability-named-parameter, misc-use-internal-linkage)
