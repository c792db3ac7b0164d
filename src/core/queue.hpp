// A queue orders its unfinished commands. It holds none back for a flush: each starts as soon as it may.
#pragma once

#include <vector>

#include "core/context.hpp"
#include "core/spin.hpp"

namespace lockstep {

class Command;

class Queue final : public ApiObject<cl_command_queue, ObjectKind::Queue, CL_INVALID_COMMAND_QUEUE> {
 public:
  /// A command's place in the list of unfinished ones.
  struct Place {
    Command* earlier = nullptr;
    Command* later = nullptr;
    uint64_t number = 0;
    bool followsAll = false;  ///< it ends only once it is the first in the list
    bool awaitsTurn = false;  ///< it has a blocker for the commands before it
    /// It may start while those before it are still in the stream, which keeps them in order.
    bool startsEarly = false;
    bool hasPassedTurn = false;  ///< its work is done, or is in the stream
    bool awaitsEnd = false;      ///< its work is done, but it is not the first yet
  };

  Queue(Context& context, Device& device, cl_command_queue_properties properties,
        std::vector<cl_queue_properties> propertyList);

  Context& context() const { return *context_; }
  const Context* owningContext() const override { return context_.get(); }
  Device& device() const { return *device_; }
  Stream& stream() const { return *stream_; }
  cl_command_queue_properties properties() const { return properties_.load(std::memory_order_relaxed); }
  const std::vector<cl_queue_properties>& propertyList() const { return propertyList_; }
  /// 0 unless `lockstep profile` runs the program.
  uint32_t profileId() const { return profileId_; }
  /// Finishes the queue first, so that no command sees the order change.
  void setProperties(cl_command_queue_properties properties);

  /// Waits for all commands submitted so far.
  void finish();

 private:
  friend class Command;

  /// Appends `command`, with a blocker for each earlier command that it has to wait for directly.
  void admit(Command& command, bool hasWaitList);
  /// Takes out `command`, with `mutex_` held. Returns the command that this makes ready, if any.
  Command* remove(Command& command);
  /// Lets the next command of an in-order queue start, with `mutex_` held. Returns it if that makes it ready.
  Command* passTurn(Command& command);
  static Command* giveTurn(Command& command);
  bool isInOrder() const { return (properties() & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }

  Ref<Context> context_;
  Ref<Device> device_;
  std::unique_ptr<Stream> stream_;
  std::atomic<cl_command_queue_properties> properties_;
  std::vector<cl_queue_properties> propertyList_;
  uint32_t profileId_;

  BriefMutex mutex_;
  Command* first_ = nullptr;
  Command* last_ = nullptr;
  Command* barrier_ = nullptr;  ///< the latest, while it is unfinished
  uint64_t admitted_ = 0;
};

}  // namespace lockstep
