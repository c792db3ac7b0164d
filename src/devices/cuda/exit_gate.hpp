// NVIDIA's libraries take themselves apart when the process exits, also under threads that are inside them.
#pragma once

#include <atomic>
#include <cstdint>

namespace lockstep::cuda {

/// Once the process exits, it lets only the exiting thread through, and that waits for those inside.
class ExitGate {
 public:
  /// Around all calls in a context. It closes just before the driver's own exit handlers run.
  static ExitGate& ofDriver();
  /// Around the assembler. The driver loads that at its first use, so its exit handlers come before any that we could
  /// have registered by then. This gate closes with the main thread's thread-local objects, which is earlier still.
  static ExitGate& ofAssembler();

  /// Call it once the driver has started, and whenever the calling thread may be the main one.
  static void arm();

  /// Counts as inside while it lives.
  class Pass {
   public:
    explicit Pass(ExitGate& gate) : gate_(gate) { ++gate_.inside_; }
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    ~Pass() { --gate_.inside_; }
    bool isGranted() const { return !gate_.isClosed_ || isExitingThread(); }

   private:
    ExitGate& gate_;
  };

 private:
  static bool isExitingThread();
  void close();

  std::atomic<uint32_t> inside_ = 0;
  std::atomic<bool> isClosed_ = false;
};

}  // namespace lockstep::cuda
