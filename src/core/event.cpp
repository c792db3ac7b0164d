#include "core/event.hpp"

#include <algorithm>

#include "core/command.hpp"

namespace lockstep {
namespace {

class EndOfEvent final : public Goal {
 public:
  EndOfEvent(const Event& event, bool stopsAtStream) : event_(event), stopsAtStream_(stopsAtStream) {}
  bool reached() const override { return event_.hasEnded() || (stopsAtStream_ && event_.isInStream()); }
  bool needs(const Task& task) const override {
    const auto* other = dynamic_cast<const Command*>(&task);
    return other != nullptr && event_.asCommand() != nullptr && event_.asCommand()->follows(*other);
  }

 private:
  const Event& event_;
  bool stopsAtStream_;
};

struct DueCallback {
  Ref<Event> event;
  Event::Callback callback;

  void run() const {
    const cl_int status = event->status();
    callback.function(event->handle(), status < 0 ? status : callback.trigger, callback.userData);
  }
};

/// While this thread is in a callback: those that have become due through it. They run after it, so that a long chain
/// of callbacks cannot overflow the stack.
constinit thread_local std::vector<DueCallback>* deferredCallbacks = nullptr;

}  // namespace

cl_int Event::wait() {
  if (hasEnded()) return status();
  context().requireSameProcess();
  helpAndSleep(true);
  if (hasEnded()) return status();
  awaitStream();
  helpAndSleep(false);
  return status();
}

void Event::helpAndSleep(bool stopsAtStream) {
  const EndOfEvent goal(*this, stopsAtStream);
  if (!goal.reached()) pool::helpToward(goal);
  if (goal.reached()) return;
  {
    const std::lock_guard lock(mutex_);
    hasSleepers_ = true;
  }
  for (uint32_t seen = wakeUps_; !goal.reached(); seen = wakeUps_) wakeUps_.wait(seen);
}

void Event::wakeSleepers() {
  const std::lock_guard lock(mutex_);
  notifySleepers();
}

void Event::notifySleepers() {
  if (!hasSleepers_) return;
  ++wakeUps_;
  wakeUps_.notify_all();
}

void Event::addCallback(Callback callback) {
  {
    const std::lock_guard lock(mutex_);
    hasCallbacks_.store(true, std::memory_order_relaxed);
    if (status() > callback.trigger) return listeners_.callbacks.push_back(callback);
  }
  runCallback(callback);
}

void Event::addDependent(Command& command, bool sharesFailure) {
  const auto blocks = [&] { return !hasEnded() || holdsDependents_.load(std::memory_order_acquire); };
  if (blocks()) {
    const std::lock_guard lock(mutex_);
    if (blocks()) {
      listeners_.dependents.push_back({&command, sharesFailure});
      return command.addBlocker();
    }
  }
  if (sharesFailure && status() < 0) command.cancel();
}

// A callback that is added at this very moment may be missed here. It then runs at the end.
void Event::advance(cl_int status) {
  status_.store(status, std::memory_order_release);
  if (!hasCallbacks_.load(std::memory_order_relaxed)) return;
  const auto isDue = [&](const Callback& callback) { return status <= callback.trigger; };
  std::vector<Callback> due;
  {
    const std::lock_guard lock(mutex_);
    std::ranges::copy_if(listeners_.callbacks, std::back_inserter(due), isDue);
    std::erase_if(listeners_.callbacks, isDue);
  }
  for (const Callback& callback : due) runCallback(callback);
}

void Event::holdDependentsForCallbacks() {
  if (!hasCallbacks_.load(std::memory_order_relaxed)) return;
  holdsDependents_ = true;
  const auto release = [](cl_event, cl_int, void* self) { static_cast<Event*>(self)->releaseHeldDependents(); };
  addCallback({CL_COMPLETE, release, this});
}

void Event::releaseHeldDependents() {
  std::unique_lock lock(mutex_);
  holdsDependents_ = false;
  const Listeners held{.dependents = std::move(listeners_.dependents)};
  lock.unlock();
  if (Command* ready = announceEnd(held, nullptr)) pool::post(*ready);
}

Event::Listeners Event::end(cl_int status) {
  const std::lock_guard lock(mutex_);
  status_.store(status, std::memory_order_release);
  notifySleepers();
  if (holdsDependents_.load(std::memory_order_relaxed)) return {.callbacks = std::move(listeners_.callbacks)};
  return std::move(listeners_);
}

Command* Event::announceEnd(const Listeners& listeners, Command* ready) {
  for (const auto [command, sharesFailure] : listeners.dependents) {
    if (sharesFailure && status() < 0) command->cancel();
    if (!command->removeBlocker()) continue;
    if (ready != nullptr) pool::post(*ready);
    ready = command;
  }
  if (listeners.callbacks.empty()) return ready;
  // A callback may take long, or even wait for the next command.
  if (ready != nullptr) pool::post(*ready);
  for (const Callback& callback : listeners.callbacks) runCallback(callback);
  return nullptr;
}

void Event::runCallback(const Callback& callback) {
  if (deferredCallbacks != nullptr) return deferredCallbacks->push_back({this, callback});
  std::vector<DueCallback> deferred;
  deferredCallbacks = &deferred;
  DueCallback{this, callback}.run();
  while (!deferred.empty()) {
    for (const DueCallback& due : std::exchange(deferred, {})) due.run();
  }
  deferredCallbacks = nullptr;
}

bool UserEvent::setStatus(cl_int status) {
  if (isSet_.test_and_set()) return false;
  const Ref<Event> keepAlive(this);  // a callback or a waiter may drop the application's last reference
  // Programs for TI's boards fill a command's input in the callback of a user event that the command waits for.
  const auto isDsp = [](const Ref<Device>& device) { return device->description().type == CL_DEVICE_TYPE_ACCELERATOR; };
  if (std::ranges::any_of(context().devices(), isDsp)) holdDependentsForCallbacks();
  if (Command* ready = announceEnd(end(status), nullptr)) pool::post(*ready);
  return true;
}

}  // namespace lockstep
