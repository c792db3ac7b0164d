#include "core/host_transfer.hpp"

#include <algorithm>
#include <cstring>

#include "core/machine.hpp"
#include "core/thread_pool.hpp"

// The loops that move whole cache lines are built for each vector width, and chosen when the library is loaded.
#if defined(__x86_64__)
#define FOR_EACH_VECTOR_WIDTH __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define FOR_EACH_VECTOR_WIDTH
#endif

namespace lockstep {
namespace {

constexpr size_t kLineBytes = 64;
constexpr size_t kGrainBytes = size_t{64} << 10;
/// Below this, the work is over before another thread can join.
constexpr size_t kMinParallelBytes = size_t{256} << 10;

using Line = char __attribute__((vector_size(kLineBytes)));

/// Streaming stores save reading the destination first, but leave it out of the cache. That gains once it cannot stay.
bool shouldStream(size_t touchedBytes, size_t rowBytes) {
  return touchedBytes >= kMinParallelBytes && rowBytes >= 16 * kLineBytes && touchedBytes > lastLevelCacheBytes();
}

/// Streaming stores are not ordered by the atomic operations that announce their end.
void finishStreaming() {
#if defined(__x86_64__)
  __builtin_ia32_sfence();
#endif
}

size_t bytesToLineBorder(const std::byte* address) {
  return -reinterpret_cast<uintptr_t>(address) % kLineBytes;
}

FOR_EACH_VECTOR_WIDTH void streamCopy(std::byte* to, const std::byte* from, size_t bytes) {
  size_t done = std::min(bytes, bytesToLineBorder(to));
  std::memcpy(to, from, done);
  // Several distant parts at once keep more of the memory's banks busy. An odd length keeps them in different cache
  // sets.
  constexpr size_t kParts = 4;
  const size_t linesPerPart = (bytes - done) / kLineBytes / kParts;
  const size_t partBytes = (linesPerPart == 0 ? 0 : (linesPerPart - 1) | 1) * kLineBytes;
  for (size_t start = done; start < done + partBytes; start += kLineBytes) {
    for (size_t part = 0, at = start; part < kParts; ++part, at += partBytes) {
      Line line;
      std::memcpy(&line, from + at, kLineBytes);
      __builtin_nontemporal_store(line, reinterpret_cast<Line*>(to + at));
    }
  }
  done += kParts * partBytes;
  std::memcpy(to + done, from + done, bytes - done);
}

/// A pattern repeated, so that a whole period can be read from any phase.
class Repeated {
 public:
  static constexpr size_t kPeriod = kMaxTypeAlignment;

  explicit Repeated(std::span<const std::byte> pattern) {
    std::ranges::copy(pattern, bytes_.begin());
    for (size_t done = pattern.size(); done < bytes_.size(); done *= 2) std::memcpy(&bytes_[done], bytes_.data(), done);
  }
  const std::byte* from(size_t phase) const { return &bytes_[phase % kPeriod]; }

 private:
  std::array<std::byte, 2 * kPeriod> bytes_;
};

FOR_EACH_VECTOR_WIDTH void fillRun(std::byte* to, size_t bytes, const Repeated& pattern, size_t phase, bool streams) {
  size_t done = std::min(bytes, bytesToLineBorder(to));
  std::memcpy(to, pattern.from(phase), done);
  const std::byte* period = pattern.from(phase + done);
  Line first;
  Line second;
  std::memcpy(&first, period, kLineBytes);
  std::memcpy(&second, period + kLineBytes, kLineBytes);
  for (; streams && bytes - done >= Repeated::kPeriod; done += Repeated::kPeriod) {
    __builtin_nontemporal_store(first, reinterpret_cast<Line*>(to + done));
    __builtin_nontemporal_store(second, reinterpret_cast<Line*>(to + done + kLineBytes));
  }
  for (; bytes - done >= Repeated::kPeriod; done += Repeated::kPeriod) {
    *reinterpret_cast<Line*>(to + done) = first;
    *reinterpret_cast<Line*>(to + done + kLineBytes) = second;
  }
  std::memcpy(to + done, period, bytes - done);
}

/// A place in a box.
struct Position {
  size_t byte;
  size_t row;
  size_t slice;

  Address in(const Pitched& box) const { return box.address + slice * box.slicePitch + row * box.rowPitch + byte; }
};

size_t volume(const Extent& size) {
  return size[0] * size[1] * size[2];
}

/// Calls `run(position, bytes)` for runs that cover the box, each within one row.
template <class Run>
void forEachRun(const Extent& size, unsigned maxThreads, bool streams, const Run& run) {
  const auto runRange = [&](uint64_t begin, uint64_t end) {
    const size_t row = begin / size[0];
    for (Position at{begin % size[0], row % size[1], row / size[1]}; begin < end; at.byte = 0) {
      const size_t bytes = std::min(size[0] - at.byte, end - begin);
      run(at, bytes);
      begin += bytes;
      if (++at.row == size[1]) at = {0, 0, at.slice + 1};
    }
    if (streams) finishStreaming();
  };
  pool::parallelFor(volume(size), kGrainBytes, volume(size) >= kMinParallelBytes ? maxThreads : 1, runRange);
}

}  // namespace

void copyOnHost(Pitched to, Pitched from, const Extent& size, unsigned maxThreads) {
  if (to.address == from.address && to.rowPitch == from.rowPitch && to.slicePitch == from.slicePitch) return;
  const Extent shape = to.hasNoGaps(size) && from.hasNoGaps(size) ? Extent{volume(size), 1, 1} : size;
  const bool streams = shouldStream(2 * volume(shape), shape[0]);
  forEachRun(shape, maxThreads, streams, [&](const Position& at, size_t bytes) {
    if (streams) return streamCopy(at.in(to), at.in(from), bytes);
    std::memmove(at.in(to), at.in(from), bytes);
  });
}

void fillOnHost(Pitched to, const Extent& size, std::span<const std::byte> pattern, unsigned maxThreads) {
  const Extent shape = to.hasNoGaps(size) ? Extent{volume(size), 1, 1} : size;
  const bool streams = shouldStream(volume(shape), shape[0]);
  const Repeated repeated(pattern);
  forEachRun(shape, maxThreads, streams,
             [&](const Position& at, size_t bytes) { fillRun(at.in(to), bytes, repeated, at.byte, streams); });
}

}  // namespace lockstep
