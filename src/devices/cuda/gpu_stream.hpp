#pragma once

#include "devices/cuda/staging.hpp"
#include "devices/cuda/timeline.hpp"

namespace lockstep::cuda {

/// Relates a GPU's clock to the host's.
class GpuClock {
 public:
  /// An event, and when it was reached.
  struct Reference {
    Reference(Gpu& gpu, StreamHandle idleStream);
    GpuEvent event;
    uint64_t hostTime = 0;
  };

  explicit GpuClock(Gpu& gpu) : gpu_(gpu) {}

  /// One from a moment ago: the clocks drift, and the driver gives a time since an event only as a `float`.
  std::shared_ptr<const Reference> recentReference();

 private:
  Gpu& gpu_;
  std::mutex mutex_;
  StreamHandle stream_ = nullptr;
  std::shared_ptr<const Reference> latest_;
};

/// One CUDA stream. Launches, copies within the GPU, fills and small writes return at once.
class GpuStream final : public Stream {
 public:
  GpuStream(Device& device, Gpu& gpu, Staging& staging, GpuClock& clock)
      : Stream(device), staging_(staging), clock_(clock), timeline_(std::make_shared<Timeline>(gpu)) {}

  Timeline& timeline() const { return *timeline_; }

  void copy(Pitched to, Pitched from, const Extent& size) override;
  void fill(Pitched to, const Extent& size, std::span<const std::byte> pattern) override;
  bool isBrief(const Extent& size, bool toDevice, bool fromDevice) const override;

  void drain() override { timeline_->drain(); }
  Mark mark() override { return timeline_->mark(); }
  void completeAt(Mark mark, Completion& completion, bool isUrgent) noexcept override {
    timeline_->completeAt(mark, completion, isUrgent);
  }
  void await(Mark mark) noexcept override { timeline_->await(mark); }
  std::unique_ptr<Stopwatch> startStopwatch() override;

 private:
  void enqueue(Pitched to, Pitched from, const Extent& size);
  void fillRow(Pitched to, size_t bytes, std::span<const std::byte> pattern);
  /// The box is filled for `done` along `dim`, and whole along the others. Copies that until it is full.
  void repeat(Pitched box, Extent size, size_t dim, uint64_t done);

  Staging& staging_;
  GpuClock& clock_;
  std::shared_ptr<Timeline> timeline_;
};

}  // namespace lockstep::cuda
