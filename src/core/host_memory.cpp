#include "core/host_memory.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <optional>

#include "core/error.hpp"
#include "core/host_transfer.hpp"
#include "core/machine.hpp"
#include "core/process.hpp"

namespace lockstep {
namespace {

constexpr size_t kHugePageBytes = size_t{2} << 20;
/// Smaller blocks come from malloc.
constexpr size_t kMinMappedBytes = size_t{64} << 10;
/// A whole huge page is cleared faster than this much is faulted in as small pages.
constexpr size_t kWorthHugePage = kHugePageBytes / 4;

/// Large blocks start at different offsets. Otherwise `a[i]` and `b[i]` would compete for one cache set, and a load
/// from one would wait for a store to the other, as processors first compare the low 12 address bits alone.
constexpr size_t kStaggerStep = 4096 + 9 * kMaxTypeAlignment;
constexpr size_t kStaggerCount = 16;

constexpr size_t kMaxSpareBytes = size_t{1} << 30;
constexpr size_t kMaxSpareCount = 64;

size_t roundUp(size_t value, size_t multiple) {
  return (value + multiple - 1) / multiple * multiple;
}

/// Pages from the system, with huge ones wherever a whole one fits.
class Pages {
 public:
  /// Empty if the system refuses.
  explicit Pages(size_t bytes) {
    const size_t padding = bytes >= kHugePageBytes ? kHugePageBytes : 0;
    void* mapped = mmap(nullptr, bytes + padding, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) return;
    mapping_ = {static_cast<Address>(mapped), Unmap{bytes + padding}};
    size_t room = bytes + padding;
    if (padding != 0) madvise(std::align(kHugePageBytes, bytes, mapped, room), bytes, MADV_HUGEPAGE);
    bytes_ = {static_cast<Address>(mapped), bytes};
  }

  explicit operator bool() const { return mapping_ != nullptr; }
  Address data() const { return bytes_.data(); }
  size_t size() const { return bytes_.size(); }

 private:
  struct Unmap {
    size_t bytes;
    void operator()(Address address) const { munmap(address, bytes); }
  };

  std::unique_ptr<std::byte, Unmap> mapping_;
  std::span<std::byte> bytes_;
};

/// Released pages. Using them again saves their faults, which cost several times more than writing to them.
class SparePages {
 public:
  /// The most recent that are large enough and waste little.
  std::optional<Pages> take(size_t bytes) {
    const std::lock_guard lock(mutex_);
    const auto fits = [&](const Pages& pages) { return pages.size() >= bytes && pages.size() - bytes <= bytes / 4; };
    const auto found = std::find_if(spare_.rbegin(), spare_.rend(), fits);
    if (found == spare_.rend()) return std::nullopt;
    return remove(std::prev(found.base()));
  }

  void keep(Pages pages) {
    const size_t limit = std::min(kMaxSpareBytes, hostMemoryBudget() / 16);
    if (pages.size() > limit) return;
    shrinkTo(limit - pages.size());
    const std::lock_guard lock(mutex_);
    if (spare_.size() == kMaxSpareCount) remove(spare_.begin());
    bytes_ += pages.size();
    spare_.push_back(std::move(pages));
  }

  void shrinkTo(size_t bytes) {
    const std::lock_guard lock(mutex_);
    while (bytes_ > bytes) remove(spare_.begin());
  }

  SparePages() { spare_.reserve(kMaxSpareCount); }

 private:
  Pages remove(std::vector<Pages>::iterator position) {
    Pages pages = std::move(*position);
    spare_.erase(position);
    bytes_ -= pages.size();
    return pages;
  }

  std::mutex mutex_;
  std::vector<Pages> spare_;  ///< oldest first
  size_t bytes_ = 0;
};

constinit std::atomic<size_t> bytesInUse = 0;
constinit std::atomic<size_t> blocksMapped = 0;

/// A part of the budget.
class Charge {
 public:
  explicit Charge(size_t bytes) : bytes_(bytes) {
    size_t used = bytesInUse.load(std::memory_order_relaxed);
    do {
      require(bytes <= hostMemoryBudget() - used, CL_MEM_OBJECT_ALLOCATION_FAILURE, bytes, " bytes do not fit: ", used,
              " of ", hostMemoryBudget(), " are in use");
    } while (!bytesInUse.compare_exchange_weak(used, used + bytes, std::memory_order_relaxed));
  }
  Charge(const Charge&) = delete;
  ~Charge() { bytesInUse.fetch_sub(bytes_, std::memory_order_relaxed); }

 private:
  size_t bytes_;
};

void requireGranted(bool granted, size_t bytes) {
  require(granted, CL_MEM_OBJECT_ALLOCATION_FAILURE, "the system refused ", bytes, " bytes");
}

class SmallBlock final : public Allocation {
 public:
  explicit SmallBlock(size_t bytes)
      : charge_(bytes), block_(std::malloc(kSlackBefore + kMaxTypeAlignment + bytes + kSlackBehind)) {
    requireGranted(block_ != nullptr, bytes);
    // Applications forget to clear counters and indices, as a GPU's fresh memory is usually zero.
    std::memset(address(), 0, bytes);
  }
  ~SmallBlock() override { std::free(block_); }

  Address address() const override {
    const auto start = reinterpret_cast<uintptr_t>(block_);
    return static_cast<Address>(block_) + (roundUp(start + kSlackBefore, kMaxTypeAlignment) - start);
  }

 private:
  Charge charge_;
  void* block_;
};

class LargeBlock final : public Allocation {
 public:
  explicit LargeBlock(size_t bytes) : charge_(bytes), pages_(obtain(bytes)) {}
  ~LargeBlock() override { perProcess<SparePages>().keep(std::move(pages_)); }
  Address address() const override { return pages_.data() + offset_; }

 private:
  static Pages obtain(size_t bytes) {
    size_t needed = kSlackBefore + kStaggerStep * kStaggerCount + bytes + kSlackBehind;
    needed = roundUp(needed, needed % kHugePageBytes >= kWorthHugePage ? kHugePageBytes : getpagesize());
    SparePages& spare = perProcess<SparePages>();
    if (std::optional<Pages> reused = spare.take(needed)) return std::move(*reused);
    spare.shrinkTo(hostMemoryBudget() - bytesInUse.load(std::memory_order_relaxed));
    Pages pages(needed);
    if (!pages) {
      spare.shrinkTo(0);
      pages = Pages(needed);
    }
    requireGranted(static_cast<bool>(pages), bytes);
    return pages;
  }

  Charge charge_;
  Pages pages_;
  size_t offset_ = kSlackBefore + blocksMapped++ % kStaggerCount * kStaggerStep;
};

class HostMemory final : public MemorySpace {
 public:
  std::unique_ptr<Allocation> allocate(size_t bytes) override {
    if (bytes < kMinMappedBytes) return std::make_unique<SmallBlock>(bytes);
    return std::make_unique<LargeBlock>(bytes);
  }

  void transfer(Pitched to, Pitched from, const Extent& size) override {
    copyOnHost(to, from, size, machineLimits().processors);
  }
};

}  // namespace

MemorySpace& hostMemory() {
  static constinit HostMemory memory;
  return memory;
}

size_t hostMemoryBudget() {
  // The rest is left to the application and the system.
  return machineLimits().memoryBytes / 8 * 7 / kHugePageBytes * kHugePageBytes;
}

}  // namespace lockstep
