// One GPU as the driver sees it: its context, and the events that tell how far its streams have come.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <mutex>
#include <thread>
#include <vector>

#include "core/spin.hpp"
#include "devices/cuda/driver.hpp"
#include "devices/cuda/exit_gate.hpp"

namespace lockstep::cuda {

/// Lives as long as the process. Any thread may call it.
class Gpu {
 public:
  /// Makes no context yet.
  explicit Gpu(int ordinal);

  int handle() const { return handle_; }
  int attribute(DeviceAttribute name) const;
  /// 90 for sm_90.
  int architecture() const { return architecture_; }

  /// Made at the first call, which takes some tenths of a second.
  ContextHandle context();

  /// Calls the driver in this GPU's context.
  template <class... Parameters, class... Arguments>
  Result tryCall(Entry<Parameters...> Driver::* entry, Arguments... arguments) {
    const Visit visit(*this);
    return visit.result == Result::Success ? (driver().*entry)(arguments...) : visit.result;
  }

  template <class... Parameters, class... Arguments>
  void call(Entry<Parameters...> Driver::* entry, Arguments... arguments) {
    check(tryCall(entry, arguments...), (driver().*entry).name());
  }

  /// Throws unless `result` is a success. Says once on stderr that a kernel has faulted, if that is the cause.
  void check(Result result, const char* call);

  StreamHandle createStream();

 private:
  friend class GpuEvent;

  /// Makes the context current while it lives. An application that uses CUDA itself finds its own afterwards.
  struct Visit {
    explicit Visit(Gpu& gpu);
    ~Visit();

    ExitGate::Pass pass{ExitGate::ofDriver()};
    Result result = Result::Deinitialized;
    bool hasPushed = false;
  };

  int handle_ = 0;
  int architecture_ = 0;
  std::atomic<ContextHandle> context_ = nullptr;
  std::mutex contextMutex_;
  std::atomic_flag hasReportedFault_;
  BriefMutex eventMutex_;
  std::array<std::vector<EventHandle>, 2> spareEvents_;  ///< without and with timing
};

/// Waits until `isReady()`. The driver's own waits either keep a processor busy or wake late. This one polls, and after
/// a moment sleeps in between, for a small part of the time that it has waited.
template <class Condition>
void pollUntil(Condition&& isReady) {
  constexpr uint64_t kSpinNanoseconds = 2'000'000;
  constexpr uint64_t kLongestNapNanoseconds = 1'000'000;
  constexpr uint64_t kWaitPerNap = 128;
  if (spinUntil(kSpinNanoseconds, isReady)) return;
  for (const uint64_t start = nowNanoseconds(); !isReady();) {
    const uint64_t nap = std::min((kSpinNanoseconds + nowNanoseconds() - start) / kWaitPerNap, kLongestNapNanoseconds);
    std::this_thread::sleep_for(std::chrono::nanoseconds(nap));
  }
}

/// A place in a stream.
class GpuEvent {
 public:
  /// Behind all that is in `stream` now.
  GpuEvent(Gpu& gpu, StreamHandle stream, bool isTimed = false);
  GpuEvent(const GpuEvent&) = delete;
  GpuEvent& operator=(const GpuEvent&) = delete;
  ~GpuEvent() { recycle(); }

  /// These two throw if the GPU has failed.
  bool isReached() const;
  void wait() const;

  /// Both are timed and reached.
  uint64_t nanosecondsSince(const GpuEvent& earlier) const noexcept;

 private:
  void recycle();

  Gpu& gpu_;
  bool isTimed_;
  EventHandle handle_ = nullptr;
};

}  // namespace lockstep::cuda
