#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "core/device.hpp"
#include "devices/cuda/gpu.hpp"

namespace lockstep::cuda {

/// A CUDA stream, how far it has come, and who has to hear of that. Marks count its operations.
///
/// An event after each operation would make launches dearer, so a *fence* is put only where someone is looking. Threads
/// that wait tell the completions themselves. A watcher thread, which is there while the stream is in use, tells those
/// for which nobody waits.
class Timeline : public std::enable_shared_from_this<Timeline> {
 public:
  using Mark = Stream::Mark;

  explicit Timeline(Gpu& gpu) : gpu_(gpu) {}
  Timeline(const Timeline&) = delete;
  Timeline& operator=(const Timeline&) = delete;
  ~Timeline();

  Gpu& gpu() const { return gpu_; }
  /// Made at the first call.
  StreamHandle stream();

  /// Call it after putting something into the stream.
  void countOperation() { ++issued_; }
  Mark issued() const { return issued_; }
  /// For a caller that has seen by its own means that the stream has come so far.
  void noteReached(Mark mark);

  // As in Stream.
  void drain();
  Mark mark();
  void completeAt(Mark mark, Completion& completion, bool isUrgent) noexcept;
  void await(Mark mark) noexcept;

 private:
  struct Fence {
    Fence(Mark place, Gpu& gpu, StreamHandle stream) : mark(place), event(gpu, stream) {}
    Mark mark;
    GpuEvent event;
  };
  struct Pending {
    Mark mark;
    Completion* completion;
    bool isUrgent;
  };

  // These need `mutex_` held.
  void ensureFence(Mark mark) noexcept;
  void passFences() noexcept;
  bool isDecided(Mark mark) const { return mark <= reached_ || failure_; }
  bool ensureWatcher() noexcept;

  void waitFor(Mark mark, bool tellsCompletions) noexcept;
  void tellCompletions(bool stopsAtUrgent = false) noexcept;
  void watch();

  Gpu& gpu_;
  std::once_flag isCreated_;
  StreamHandle stream_ = nullptr;
  std::atomic<Mark> issued_ = 0;

  BriefMutex mutex_;
  std::atomic<Mark> reached_ = 0;  ///< may be read without the lock
  Mark fenced_ = 0;
  std::deque<Fence> fences_;
  std::deque<Pending> pending_;   ///< by mark
  std::optional<Error> failure_;  ///< of all that lies beyond `reached_`; never changes once set
  size_t urgentCount_ = 0;
  bool hasWatcher_ = false;
};

}  // namespace lockstep::cuda
