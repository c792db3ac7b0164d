// Events, the nodes of the one graph that orders the commands of all queues and devices.
#pragma once

#include <vector>

#include "core/context.hpp"
#include "core/spin.hpp"

namespace lockstep {

class Command;

class Event : public ApiObject<cl_event, ObjectKind::Event, CL_INVALID_EVENT> {
 public:
  struct Callback {
    cl_int trigger;  ///< the status to wait for
    void(CL_CALLBACK* function)(cl_event event, cl_int status, void* userData);
    void* userData;
  };

  virtual Context& context() const = 0;
  const Context* owningContext() const override { return &context(); }
  /// Null for a user event.
  virtual const Command* asCommand() const { return nullptr; }
  cl_command_type type() const { return type_; }
  cl_int status() const { return status_.load(std::memory_order_acquire); }
  bool hasEnded() const { return status() <= CL_COMPLETE; }

  /// Whether all that is left of the work is under way on a device.
  virtual bool isInStream() const { return false; }

  /// Helps with the work, then sleeps, until the event has ended. Returns CL_COMPLETE or the error that it ended with.
  cl_int wait();
  void addCallback(Callback callback);
  /// Holds `command` back until this event has ended, and fails it along with this one if `sharesFailure`.
  void addDependent(Command& command, bool sharesFailure);

 protected:
  struct Dependent {
    Command* command;
    bool sharesFailure;
  };
  /// Those who have to hear of a change of status, once no lock is held.
  struct Listeners {
    std::vector<Dependent> dependents;
    std::vector<Callback> callbacks;
  };

  Event(cl_command_type type, cl_int status) : type_(type), status_(status) {}

  virtual void awaitStream() {}
  /// Has waiters look at isInStream() again.
  void wakeSleepers();
  /// Moves on to a status short of the end, and runs the callbacks that are due.
  void advance(cl_int status);
  /// Has the dependents, also those yet to come, wait for the present callbacks to return. Call before end().
  void holdDependentsForCallbacks();
  /// Sets the final status and wakes the waiters. Happens once.
  Listeners end(cl_int status);
  /// Releases the dependents and runs the callbacks. Returns one command that is ready now and posts the others;
  /// `ready` is another such command, or null.
  Command* announceEnd(const Listeners& listeners, Command* ready);

 private:
  void helpAndSleep(bool stopsAtStream);
  /// With `mutex_` held.
  void notifySleepers();
  void releaseHeldDependents();
  void runCallback(const Callback& callback);

  cl_command_type type_;
  std::atomic<cl_int> status_;
  std::atomic<bool> hasCallbacks_ = false;
  std::atomic<bool> holdsDependents_ = false;
  BriefMutex mutex_;
  bool hasSleepers_ = false;
  std::atomic<uint32_t> wakeUps_ = 0;
  Listeners listeners_;
};

class UserEvent final : public Event {
 public:
  explicit UserEvent(Context& context) : Event(CL_COMMAND_USER, CL_SUBMITTED), context_(context) {}
  Context& context() const override { return *context_; }
  /// False if the status has been set before.
  bool setStatus(cl_int status);

 private:
  Ref<Context> context_;
  std::atomic_flag isSet_;
};

}  // namespace lockstep
