#include "core/queue.hpp"

#include "core/command.hpp"

namespace lockstep {
namespace {

/// The application's own code has to find the commands before it complete.
bool mayStartEarly(const Command& command) {
  return command.type() != CL_COMMAND_NATIVE_KERNEL && command.type() != CL_COMMAND_SVM_FREE;
}

}  // namespace

Queue::Queue(Context& context, Device& device, cl_command_queue_properties properties,
             std::vector<cl_queue_properties> propertyList)
    : context_(context),
      device_(device),
      stream_(device.createStream()),
      properties_(properties),
      propertyList_(std::move(propertyList)),
      profileId_(profile::addQueue(device)) {}

void Queue::setProperties(cl_command_queue_properties properties) {
  if (((properties ^ this->properties()) & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) finish();
  properties_.store(properties, std::memory_order_relaxed);
}

void Queue::finish() {
  context_->requireSameProcess();
  std::unique_lock lock(mutex_);
  const uint64_t lastNumber = admitted_;
  while (first_ != nullptr && first_->place_.number <= lastNumber) {
    const bool lastCoversAll = last_->place_.followsAll && last_->place_.number <= lastNumber;
    Ref<Command> awaited = lastCoversAll ? last_ : first_;
    lock.unlock();
    awaited->wait();
    if (lastCoversAll) return;
    awaited = nullptr;
    lock.lock();
  }
}

void Queue::admit(Command& command, bool hasWaitList) {
  const bool isBarrier = command.type() == CL_COMMAND_BARRIER;
  const bool followsAll = isInOrder() || (!hasWaitList && (isBarrier || command.type() == CL_COMMAND_MARKER));

  const std::lock_guard lock(mutex_);
  const bool startsEarly = last_ != nullptr && last_->place_.hasPassedTurn && mayStartEarly(command);
  const bool awaitsTurn = followsAll && last_ != nullptr && !startsEarly;
  if (awaitsTurn) command.addBlocker();
  if (!followsAll && barrier_ != nullptr) barrier_->addDependent(command, false);
  command.place_ = {.earlier = last_,
                    .number = ++admitted_,
                    .followsAll = followsAll,
                    .awaitsTurn = awaitsTurn,
                    .startsEarly = startsEarly};
  (last_ != nullptr ? last_->place_.later : first_) = &command;
  last_ = &command;
  if (isBarrier) barrier_ = &command;
}

Command* Queue::remove(Command& command) {
  Command* earlier = command.place_.earlier;
  Command* later = command.place_.later;
  (earlier != nullptr ? earlier->place_.later : first_) = later;
  (later != nullptr ? later->place_.earlier : last_) = earlier;
  if (barrier_ == &command) barrier_ = nullptr;
  if (earlier != nullptr || later == nullptr) return nullptr;
  return later->place_.awaitsEnd ? later : giveTurn(*later);
}

Command* Queue::passTurn(Command& command) {
  if (!isInOrder()) return nullptr;
  command.place_.hasPassedTurn = true;
  Command* later = command.place_.later;
  if (later == nullptr || !later->place_.awaitsTurn || !mayStartEarly(*later)) return nullptr;
  later->place_.startsEarly = true;
  return giveTurn(*later);
}

Command* Queue::giveTurn(Command& command) {
  return std::exchange(command.place_.awaitsTurn, false) && command.removeBlocker() ? &command : nullptr;
}

}  // namespace lockstep
