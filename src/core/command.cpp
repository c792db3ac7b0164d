#include "core/command.hpp"

namespace lockstep {

Command::Command(Queue& queue, cl_command_type type) : Event(type, CL_QUEUED), queue_(queue) {
  if ((queue.properties() & CL_QUEUE_PROFILING_ENABLE) != 0) times_ = Times{.queued = nowNanoseconds()};
}

bool Command::follows(const Command& other) const {
  return &other == this || (other.queue_ == queue_ && place_.followsAll && other.place_.number < place_.number);
}

void Command::submit(std::span<Event* const> waitList, bool callerWaits) {
  self_ = this;
  for (Event* event : waitList) event->addDependent(*this, true);
  queue_->admit(*this, !waitList.empty());
  if (!removeBlocker()) return;
  if (callerWaits || isBrief()) return pool::runHere(*this);
  pool::post(*this);
}

Task* Command::run() noexcept {
  if (isCancelled_.load(std::memory_order_relaxed)) return finish(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  advance(CL_RUNNING);
  if (times_) times_->started = nowNanoseconds();
  try {
    Stream& stream = queue_->stream();
    execute(stream);
    if (stream.completeLater(*this)) return nullptr;
  } catch (const std::exception&) {
    const Error error = currentError();
    reportError(&context(), "a command", error);
    return finish(error.code());
  }
  return finish(CL_COMPLETE);
}

void Command::complete(cl_int status) noexcept {
  if (Command* ready = finish(status)) pool::post(*ready);
}

Command* Command::finish(cl_int status) {
  if (times_) times_->ended = nowNanoseconds();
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
