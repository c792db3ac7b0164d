#include "core/check/known_memory.hpp"

#include <map>
#include <mutex>
#include <shared_mutex>

#include "core/host_memory.hpp"
#include "core/options.hpp"
#include "core/process.hpp"

namespace lockstep {
namespace {

struct KnownMemory {
  std::shared_mutex mutex;
  /// By their ends. They overlap only where buffers lie over one block of the application's.
  std::multimap<uint64_t, CheckedObject> objects;
  uint64_t largestSize = 0;
};

}  // namespace

CheckedObject globalObject(ObjectRole role, const void* begin, uint64_t size, cl_mem_flags flags) {
  return {.role = role,
          .begin = reinterpret_cast<uintptr_t>(begin),
          .size = size,
          .isReadable = (flags & CL_MEM_WRITE_ONLY) == 0,
          .isWritable = (flags & CL_MEM_READ_ONLY) == 0};
}

std::shared_ptr<const void> makeKnown(const CheckedObject& object) {
  if (options().kernelChecks == 0) return nullptr;
  auto& known = perProcess<KnownMemory>();
  std::unique_lock lock(known.mutex);
  const auto place = known.objects.emplace(object.begin + object.size, object);
  known.largestSize = std::max(known.largestSize, object.size);
  lock.unlock();
  return {&known, [place](KnownMemory* owner) {
            if (owner != &perProcess<KnownMemory>()) return;
            const std::scoped_lock erasing(owner->mutex);
            owner->objects.erase(place);
          }};
}

CheckedObject findKnown(uint64_t address) {
  auto& known = perProcess<KnownMemory>();
  const std::shared_lock lock(known.mutex);
  const auto next = known.objects.upper_bound(address);
  for (auto each = next; each != known.objects.end() && each->first - address <= known.largestSize; ++each) {
    if (each->second.contains(address)) return each->second;
  }
  if (next != known.objects.end() && next->second.begin - address <= kSlackBefore) return next->second;
  if (next != known.objects.begin() && address - std::prev(next)->first < kSlackBehind) return std::prev(next)->second;
  return {};
}

}  // namespace lockstep
