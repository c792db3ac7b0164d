// The part that all clEnqueue* calls share: the queue, the wait list and the returned event.
#pragma once

#include <vector>

#include "api/entry.hpp"
#include "core/command.hpp"

namespace lockstep {

/// For the calls that need a list of events: it has at least one, and all are of one context.
void checkEvents(cl_uint count, const cl_event* events);

class Enqueue {
 public:
  /// Checks the queue and the wait list.
  Enqueue(cl_command_queue queue, cl_uint waitCount, const cl_event* waitList, cl_event* eventOut);

  Queue& queue() const { return queue_; }
  Context& context() const { return queue_.context(); }
  Device& device() const { return queue_.device(); }

  /// The object behind `handle`, which has to be of the queue's context.
  template <class T>
  T& operand(typename T::HandleType handle) const {
    T& object = unwrap<T>(handle);
    require(&object.context() == &context(), CL_INVALID_CONTEXT, "the queue and an operand have different contexts");
    return object;
  }

  /// Makes submit() wait for the command, if `blocking`.
  void blockIf(cl_bool blocking) { isBlocking_ = blocking != CL_FALSE; }

  /// Submits a command whose work is `W(args...)`.
  template <Work W, class... Args>
  void submit(cl_command_type type, Args&&... args) {
    submit(make<CommandFor<W>>(queue_, type, std::forward<Args>(args)...));
  }

 private:
  void submit(const Ref<Command>& command);

  Queue& queue_;
  std::vector<Event*> waitList_;
  cl_event* eventOut_;
  bool isBlocking_ = false;
};

}  // namespace lockstep
