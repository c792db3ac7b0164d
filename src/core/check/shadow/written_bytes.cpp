#include "core/check/shadow/written_bytes.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <mutex>

#include "core/device.hpp"
#include "core/error.hpp"
#include "core/options.hpp"
#include "protocol/check.hpp"

namespace lockstep {
namespace {

constexpr uint64_t kWordBits = 64;

bool isTracking() {
  return (options().checks & kCheckUnwritten) != 0;
}

uint64_t numberOf(const void* address) {
  return reinterpret_cast<uintptr_t>(address);
}

struct Registry {
  std::mutex mutex;
  std::map<uint64_t, std::weak_ptr<WrittenBytes>> allocations;  ///< by their first address
};

/// Never destroyed: the application's static destructors may still release buffers.
Registry& registry() {
  static auto* const instance = new Registry;
  return *instance;
}

std::shared_ptr<WrittenBytes> allocationAt(const void* address) {
  std::shared_ptr<WrittenBytes> found;
  {
    const std::lock_guard lock(registry().mutex);
    const auto after = registry().allocations.upper_bound(numberOf(address));
    if (after != registry().allocations.begin()) found = std::prev(after)->second.lock();
  }
  return found && numberOf(address) < found->end() ? found : nullptr;
}

/// Calls `visit(row, slice)` for each row of a box.
template <class Visit>
void forEachRow(const Extent& size, Visit visit) {
  for (uint64_t slice = 0; slice < size[2]; ++slice) {
    for (uint64_t row = 0; row < size[1]; ++row) visit(row, slice);
  }
}

uint64_t startOfRow(const Pitched& box, uint64_t row, uint64_t slice) {
  return numberOf(box.address) + row * box.rowPitch + slice * box.slicePitch;
}

void copyRow(WrittenBytes& target, uint64_t to, const WrittenBytes& source, uint64_t from, uint64_t size) {
  for (uint64_t done = 0; done < size;) {
    const uint64_t gap = source.find(from + done, size - done, false).value_or(from + size) - from;
    const uint64_t next = source.find(from + gap, size - gap, true).value_or(from + size) - from;
    target.mark(to + done, gap - done);
    target.unmark(to + gap, next - gap);
    done = next;
  }
}

}  // namespace

WrittenBytes::WrittenBytes(uint64_t begin, uint64_t size)
    : begin_(begin),
      end_(begin + size),
      unwrittenCount_(size),
      words_(static_cast<uint64_t*>(std::calloc(size / kWordBits + 1, sizeof(uint64_t))), &std::free) {
  require(words_ != nullptr, CL_OUT_OF_HOST_MEMORY, "there is no memory to record which bytes are written");
}

std::shared_ptr<WrittenBytes> WrittenBytes::track(const void* begin, uint64_t size) {
  if (!isTracking()) return nullptr;
  const auto forget = [](WrittenBytes* bytes) {
    const std::unique_ptr<WrittenBytes> owner(bytes);
    const std::lock_guard lock(registry().mutex);
    const auto entry = registry().allocations.find(bytes->begin());
    if (entry != registry().allocations.end() && entry->second.expired()) registry().allocations.erase(entry);
  };
  std::shared_ptr<WrittenBytes> bytes(new WrittenBytes(numberOf(begin), size), forget);
  const std::lock_guard lock(registry().mutex);
  registry().allocations[bytes->begin()] = bytes;
  return bytes;
}

std::vector<std::shared_ptr<WrittenBytes>> WrittenBytes::incomplete() {
  std::vector<std::shared_ptr<WrittenBytes>> all;
  {
    const std::lock_guard lock(registry().mutex);
    for (const auto& [begin, allocation] : registry().allocations) all.push_back(allocation.lock());
  }
  std::erase_if(all, [](const auto& bytes) { return !bytes || bytes->isComplete(); });
  return all;
}

template <class Visit>
void WrittenBytes::forEachWord(uint64_t address, uint64_t size, Visit visit) const {
  const uint64_t last = std::clamp(address + size, begin_, end_) - begin_;
  for (uint64_t bit = std::max(address, begin_) - begin_; bit < last;) {
    const uint64_t count = std::min(last - bit, kWordBits - bit % kWordBits);
    const uint64_t bits = ~uint64_t{0} >> (kWordBits - count) << bit % kWordBits;
    if (!visit(std::atomic_ref(words_.get()[bit / kWordBits]), bits, begin_ + bit / kWordBits * kWordBits)) return;
    bit += count;
  }
}

void WrittenBytes::mark(uint64_t address, uint64_t size) {
  if (isComplete()) return;
  uint64_t marked = 0;
  forEachWord(address, size, [&](std::atomic_ref<uint64_t> word, uint64_t bits, uint64_t) {
    if ((bits & ~word.load()) != 0) marked += std::popcount(bits & ~word.fetch_or(bits));
    return true;
  });
  if (marked != 0) unwrittenCount_ -= marked;
}

void WrittenBytes::unmark(uint64_t address, uint64_t size) {
  forEachWord(address, size, [&](std::atomic_ref<uint64_t> word, uint64_t bits, uint64_t) {
    if ((bits & word.load()) != 0) unwrittenCount_ += std::popcount(bits & word.fetch_and(~bits));
    return true;
  });
}

std::optional<uint64_t> WrittenBytes::find(uint64_t address, uint64_t size, bool written) const {
  std::optional<uint64_t> found;
  forEachWord(address, size, [&](std::atomic_ref<uint64_t> word, uint64_t bits, uint64_t first) {
    bits &= written ? word.load() : ~word.load();
    if (bits != 0) found = first + std::countr_zero(bits);
    return bits == 0;
  });
  return found;
}

void markWritten(const void* address, uint64_t size) {
  markWritten({static_cast<Address>(const_cast<void*>(address))}, {size, 1, 1});
}

void markWritten(const Pitched& box, const Extent& size) {
  const auto target = isTracking() ? allocationAt(box.address) : nullptr;
  if (!target) return;
  forEachRow(size, [&](uint64_t row, uint64_t slice) { target->mark(startOfRow(box, row, slice), size[0]); });
}

void copyWritten(const void* to, const void* from, uint64_t size) {
  copyWritten({static_cast<Address>(const_cast<void*>(to))}, {static_cast<Address>(const_cast<void*>(from))},
              {size, 1, 1});
}

void copyWritten(const Pitched& to, const Pitched& from, const Extent& size) {
  if (!isTracking()) return;
  const auto source = allocationAt(from.address);
  if (!source || source->isComplete()) return markWritten(to, size);
  const auto target = allocationAt(to.address);
  if (!target) return;
  forEachRow(size, [&](uint64_t row, uint64_t slice) {
    copyRow(*target, startOfRow(to, row, slice), *source, startOfRow(from, row, slice), size[0]);
  });
}

}  // namespace lockstep
