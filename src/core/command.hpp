// A command is an event together with the work that ends it.
#pragma once

#include <concepts>
#include <optional>

#include "core/event.hpp"
#include "core/profile/recorder.hpp"
#include "core/queue.hpp"
#include "core/thread_pool.hpp"

namespace lockstep {

class Command : public Event, public Task, private Completion {
 public:
  /// By nowNanoseconds(). Read them only once the command has ended.
  struct Times {
    uint64_t queued = 0;
    uint64_t started = 0;
    uint64_t ended = 0;
  };

  Queue& queue() const { return *queue_; }
  Context& context() const override { return queue_->context(); }
  const Command* asCommand() const override { return this; }
  /// Empty unless the queue was profiling when the command was made.
  std::optional<Times> times() const { return showsTimes_ ? times_ : std::nullopt; }
  /// Whether this command is `other`, or its queue makes it wait for `other`.
  bool follows(const Command& other) const;

  /// Enters the queue, to run after the events of `waitList`. A command that is ready runs at once on this thread if it
  /// is brief, or if the caller is going to wait for it anyway. `isWatched` says that the application gets the event.
  void submit(std::span<Event* const> waitList, bool callerWaits, bool isWatched);

  /// Counts one more event that has to end first.
  void addBlocker() { blockers_.fetch_add(1, std::memory_order_relaxed); }
  /// Returns true if that was the last one: the caller then has to run or post the command.
  bool removeBlocker() { return blockers_.fetch_sub(1, std::memory_order_acq_rel) == 1; }
  /// An event of the wait list has failed, so the work must not be done.
  void cancel() { isCancelled_.store(true, std::memory_order_relaxed); }

  Task* run() noexcept override;

 protected:
  Command(Queue& queue, cl_command_type type);

  profile::CommandRecord* record_ = nullptr;  ///< for `lockstep profile`

 private:
  friend class Queue;

  virtual void execute(Stream& stream) = 0;
  virtual bool isBrief() const = 0;
  /// Lets go of all that the work holds, which the event may outlive by far.
  virtual void discardWork() = 0;

  bool isInStream() const override { return mark_.load(std::memory_order_acquire) != Stream::kCaughtUp; }
  void awaitStream() override { queue_->stream().await(mark_); }

  Command* leaveToStream(Stream::Mark mark);
  void complete(const Error* failure) noexcept override;
  Command* conclude(const Error* failure);
  Command* finishInOrder(cl_int status);
  Command* finish(cl_int status);

  Ref<Queue> queue_;
  Ref<Command> self_;                   ///< from submission to the end
  std::atomic<uint32_t> blockers_ = 1;  ///< submission itself is the first
  std::atomic<bool> isCancelled_ = false;
  bool isWatched_ = false;
  bool showsTimes_;
  cl_int outcome_ = CL_COMPLETE;  ///< while it awaits its end
  std::atomic<Stream::Mark> mark_ = Stream::kCaughtUp;
  std::optional<Times> times_;
  std::unique_ptr<Stopwatch> stopwatch_;
  Queue::Place place_;
};

/// What a command does. `run` is called at most once, on any thread, and fails the event by throwing.
/// `isBrief` says that `run` will take a few microseconds at most, which is less than handing it to another thread.
template <class W>
concept Work = requires(W work, Stream& stream) {
  work.run(stream);
  { std::as_const(work).isBrief(stream) } -> std::same_as<bool>;
};

/// Work that the profiler has more to say about than its time. `record` adds the record of its command, and
/// `attribute` completes that once the work is issued.
template <class W>
concept RecordedWork = requires(const W work, profile::CommandRecord command) {
  { work.record(command) } -> std::same_as<profile::CommandRecord*>;
};
template <class W>
concept AttributedWork = requires(const W work, profile::CommandRecord command) { work.attribute(command); };

template <Work W>
class CommandFor final : public Command {
 public:
  /// Makes the work in place from `args`.
  template <class... Args>
  CommandFor(Queue& queue, cl_command_type type, Args&&... args)
      : Command(queue, type), work_(std::in_place, std::forward<Args>(args)...) {
    if (queue.profileId() == 0) return;
    const profile::CommandRecord command{.queue = queue.profileId(), .type = type};
    if constexpr (RecordedWork<W>) {
      record_ = work_->record(command);
    } else {
      record_ = profile::addCommand(command);
    }
  }

 private:
  void execute(Stream& stream) override {
    work_->run(stream);
    if constexpr (AttributedWork<W>) {
      if (record_ != nullptr) work_->attribute(*record_);
    }
  }
  bool isBrief() const override { return work_->isBrief(queue().stream()); }
  void discardWork() override { work_.reset(); }

  std::optional<W> work_;
};

}  // namespace lockstep
