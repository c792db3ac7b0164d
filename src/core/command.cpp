#include "core/command.hpp"

#include <algorithm>

namespace lockstep {

Command::Command(Queue& queue, cl_command_type type)
    : Event(type, CL_QUEUED), queue_(queue), showsTimes_((queue.properties() & CL_QUEUE_PROFILING_ENABLE) != 0) {
  if (showsTimes_ || queue.profileId() != 0) times_ = Times{.queued = nowNanoseconds()};
}

bool Command::follows(const Command& other) const {
  return &other == this || (other.queue_ == queue_ && place_.followsAll && other.place_.number < place_.number);
}

void Command::submit(std::span<Event* const> waitList, bool callerWaits, bool isWatched) {
  self_ = this;
  isWatched_ = isWatched;
  for (Event* event : waitList) {
    // The stream keeps the order by itself, and a failure in it fails all that follows.
    const Command* other = event->asCommand();
    const bool isAhead = other != nullptr && other->queue_ == queue_ && other->isInStream() && !other->hasEnded();
    if (!isAhead || !queue_->isInOrder()) event->addDependent(*this, true);
  }
  queue_->admit(*this, !waitList.empty());
  if (!removeBlocker()) return;
  if (callerWaits || isBrief()) return pool::runHere(*this);
  pool::post(*this);
}

Task* Command::run() noexcept {
  if (place_.awaitsEnd) return finish(outcome_);
  if (isCancelled_.load(std::memory_order_relaxed)) return finishInOrder(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  const bool isLaunch = type() == CL_COMMAND_NDRANGE_KERNEL || type() == CL_COMMAND_TASK;
  if (isLaunch && queue_->device().adoptLaunch(*this)) return nullptr;
  advance(CL_RUNNING);
  Stream::Mark mark = Stream::kCaughtUp;
  try {
    Stream& stream = queue_->stream();
    if (times_) {
      times_->started = nowNanoseconds();
      if (record_ != nullptr) record_->begin = times_->started;
      stopwatch_ = stream.startStopwatch();
    }
    execute(stream);
    if (stopwatch_) stopwatch_->stop();
    mark = stream.mark();
  } catch (const std::exception&) {
    const Error error = currentError();
    return conclude(&error);
  }
  return mark == Stream::kCaughtUp ? conclude(nullptr) : leaveToStream(mark);
}

Command* Command::leaveToStream(Stream::Mark mark) {
  std::unique_lock lock(queue_->mutex_);
  Command* next = queue_->passTurn(*this);
  lock.unlock();
  mark_.store(mark, std::memory_order_release);
  wakeSleepers();
  queue_->stream().completeAt(mark, *this, isWatched_);
  return next;
}

void Command::complete(const Error* failure) noexcept {
  if (Command* ready = conclude(failure)) pool::post(*ready);
}

Command* Command::conclude(const Error* failure) {
  if (failure != nullptr) {
    reportError(&context(), "a command", *failure);
    return finishInOrder(failure->code());
  }
  if (times_) times_->ended = nowNanoseconds();
  if (times_ && stopwatch_) {
    // The two clocks agree only to microseconds.
    const auto [begin, end] = stopwatch_->read();
    times_->started = std::clamp(begin, times_->started, times_->ended);
    times_->ended = std::min(times_->started + (end - begin), times_->ended);
  }
  return finishInOrder(CL_COMPLETE);
}

Command* Command::finishInOrder(cl_int status) {
  if (record_ != nullptr && times_) {
    record_->begin = times_->started;
    record_->end = status == CL_COMPLETE ? times_->ended : nowNanoseconds();
    record_->status = status;
  }
  stopwatch_.reset();
  if (place_.startsEarly) {
    const std::lock_guard lock(queue_->mutex_);
    if (place_.earlier != nullptr) {
      outcome_ = status;
      place_.awaitsEnd = true;
      return queue_->passTurn(*this);
    }
  }
  return finish(status);
}

Command* Command::finish(cl_int status) {
  discardWork();
  const Ref<Command> keepAlive = std::move(self_);
  // Under one lock, so that whoever sees this command end finds it gone from the queue, and the other way round.
  std::unique_lock lock(queue_->mutex_);
  const Listeners listeners = end(status);
  Command* ready = queue_->remove(*this);
  lock.unlock();
  return announceEnd(listeners, ready);
}

}  // namespace lockstep
