#include "devices/cuda/gpu_stream.hpp"

#include <cstring>

#include "core/host_transfer.hpp"
#include "core/launch.hpp"
#include "core/machine.hpp"

namespace lockstep::cuda {
namespace {

/// Up to this size the driver puts the bytes of a write among its commands, and does not wait for the GPU.
constexpr size_t kInlineBytes = 64U << 10;
/// Each slice may be a call of its own.
constexpr uint64_t kBriefSlices = 4;
constexpr uint64_t kReferenceLifeNanoseconds = 500'000'000;

class GpuStopwatch final : public Stopwatch {
 public:
  GpuStopwatch(Timeline& timeline, GpuClock& clock)
      : timeline_(timeline), reference_(clock.recentReference()), start_(timeline.gpu(), timeline.stream(), true) {}

  void stop() override {
    stop_.emplace(timeline_.gpu(), timeline_.stream(), true);
    timeline_.countOperation();
  }

  Interval read() const noexcept override {
    const uint64_t begin = reference_->hostTime + start_.nanosecondsSince(reference_->event);
    return {begin, begin + (stop_ ? stop_->nanosecondsSince(start_) : 0)};
  }

 private:
  Timeline& timeline_;
  std::shared_ptr<const GpuClock::Reference> reference_;
  GpuEvent start_;
  std::optional<GpuEvent> stop_;
};

std::span<const std::byte> shortestPeriod(std::span<const std::byte> pattern) {
  while (pattern.size() > 1 &&
         std::ranges::equal(pattern.first(pattern.size() / 2), pattern.last(pattern.size() / 2))) {
    pattern = pattern.first(pattern.size() / 2);
  }
  return pattern;
}

}  // namespace

GpuClock::Reference::Reference(Gpu& gpu, StreamHandle idleStream) : event(gpu, idleStream, true) {
  event.wait();
  hostTime = nowNanoseconds();
}

std::shared_ptr<const GpuClock::Reference> GpuClock::recentReference() {
  const std::lock_guard lock(mutex_);
  if (stream_ == nullptr) stream_ = gpu_.createStream();
  if (!latest_ || latest_->hostTime + kReferenceLifeNanoseconds < nowNanoseconds()) {
    latest_ = std::make_shared<Reference>(gpu_, stream_);
  }
  return latest_;
}

std::unique_ptr<Stopwatch> GpuStream::startStopwatch() {
  return std::make_unique<GpuStopwatch>(*timeline_, clock_);
}

bool GpuStream::isBrief(const Extent& size, bool toDevice, bool fromDevice) const {
  return toDevice && size[2] <= kBriefSlices && (fromDevice || volumeOf(size) <= kInlineBytes);
}

void GpuStream::enqueue(Pitched to, Pitched from, const Extent& size) {
  enqueueCopy(timeline_->gpu(), timeline_->stream(), to, from, size);
  timeline_->countOperation();
}

void GpuStream::copy(Pitched to, Pitched from, const Extent& size) {
  if (volumeOf(size) == 0) return;
  if (to.isOnDevice && from.isOnDevice) return enqueue(to, from, size);
  if (!to.isOnDevice && !from.isOnDevice) {
    drain();
    return copyOnHost(to, from, size, machineLimits().processors);
  }
  if (to.isOnDevice && volumeOf(size) <= kInlineBytes) {
    // The application's memory may be pinned, so that the driver would read it later, or mirrored.
    const auto bytes = std::make_unique_for_overwrite<std::byte[]>(volumeOf(size));
    const Pitched packed{bytes.get(), size[0], size[0] * size[1]};
    copyOnHost(packed, from, size, 1);
    return enqueue(to, packed, size);
  }
  if (Staging::isOnePiece(size)) {
    const Mark earlier = timeline_->issued();
    staging_.transfer(to, from, size, timeline_->stream());
    return timeline_->noteReached(earlier);
  }
  drain();
  staging_.transfer(to, from, size);
}

void GpuStream::fill(Pitched to, const Extent& size, std::span<const std::byte> pattern) {
  if (volumeOf(size) == 0) return;
  if (!to.isOnDevice) {
    drain();
    return fillOnHost(to, size, pattern, machineLimits().processors);
  }
  if (to.hasNoGaps(size)) return fillRow(to, volumeOf(size), pattern);
  fillRow(to, size[0], pattern);
  repeat(to, {size[0], size[1], 1}, 1, 1);
  repeat(to, size, 2, 1);
}

void GpuStream::fillRow(Pitched to, size_t bytes, std::span<const std::byte> pattern) {
  pattern = shortestPeriod(pattern);
  Gpu& gpu = timeline_->gpu();
  uint32_t word = 0;
  if (pattern.size() <= sizeof word && (reinterpret_cast<uintptr_t>(to.address) | bytes) % sizeof word == 0) {
    fillOnHost({reinterpret_cast<Address>(&word)}, {sizeof word, 1, 1}, pattern, 1);
    gpu.call(&Driver::fill32, to.address, word, bytes / sizeof word, timeline_->stream());
    return timeline_->countOperation();
  }
  if (pattern.size() == 1) {
    gpu.call(&Driver::fill8, to.address, static_cast<uint8_t>(pattern[0]), bytes, timeline_->stream());
    return timeline_->countOperation();
  }
  std::vector<std::byte> start(std::min(bytes, kInlineBytes));
  fillOnHost({start.data()}, {start.size(), 1, 1}, pattern, 1);
  enqueue(to, {start.data()}, {start.size(), 1, 1});
  repeat(to, {bytes, 1, 1}, 0, start.size());
}

void GpuStream::repeat(Pitched box, Extent size, size_t dim, uint64_t done) {
  for (const uint64_t whole = size[dim]; done < whole; done += size[dim]) {
    Extent corner{};
    corner[dim] = done;
    size[dim] = std::min(done, whole - done);
    enqueue(box.from(corner), box, size);
  }
}

}  // namespace lockstep::cuda
