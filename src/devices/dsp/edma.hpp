// One core's DMA engine. Every channel, transfer and wait of a kernel passes through it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "devices/dsp/chip_model.hpp"

namespace lockstep {

/// Line i goes from `source + i * sourcePitch` to `target + i * targetPitch`.
struct Transfer {
  const std::byte* source = nullptr;
  std::byte* target = nullptr;
  int32_t lineBytes = 0;
  int32_t lines = 1;
  int32_t sourcePitch = 0;
  int32_t targetPitch = 0;
};

/// Transfers are over when their call returns. Misuse throws, before a byte is moved.
class Edma {
 public:
  /// Never 0. It fits into 31 bits, as kernels may keep one in an `int`.
  using Handle = uintptr_t;

  /// Stands for the channels that the runtime keeps for itself.
  static constexpr Handle kUnmanaged = 0;

  enum class Lifetime : uint8_t {
    Kernel,  ///< reclaimed if the kernel ends early
    Lasting,
  };

  struct Totals {
    uint64_t transfers = 0;
    uint64_t bytes = 0;
  };

  /// For the checker.
  class Observer {
   public:
    /// The result is kept until the channel is freed or reclaimed.
    virtual std::shared_ptr<const void> allocated() = 0;
    /// A transfer that it does not admit is left out. Empty ones are not shown.
    virtual bool admits(Handle channel, const Transfer& transfer) = 0;
    virtual void waited(Handle channel) = 0;

   protected:
    ~Observer() = default;
  };

  Edma(const ChipModel& chip, uint32_t core);

  void setObserver(Observer* observer) { observer_ = observer; }

  /// 0 if no channel is free.
  Handle allocate(int32_t maxLinks, Lifetime lifetime);
  void free(Handle handle);
  void reclaimKernelChannels();

  /// A chain of `count` transfers, the k-th of which is `describe(k)`.
  void start(Handle handle, int32_t count, const auto& describe) {
    std::vector<Transfer>& chain = chainFor(handle, count);
    for (int32_t k = 0; k < count; ++k) chain.push_back(describe(k));
    perform(handle, chain);
  }
  /// The channel's last chain again, with new addresses for its first `count` transfers.
  void repeat(Handle handle, int32_t count, void* const* sources, void* const* targets);
  void wait(Handle handle);

  /// On one of the channels that the runtime keeps for itself.
  void startUnmanaged(const Transfer& transfer) { perform(kUnmanaged, {&transfer, 1}); }

  /// What has been moved since the last call.
  Totals takeTotals() { return std::exchange(totals_, {}); }

 private:
  struct Channel {
    void release() {
      isAllocated = false;
      observation.reset();
    }

    bool isAllocated = false;
    Lifetime lifetime = Lifetime::Kernel;
    int32_t maxLinks = 0;
    uint32_t serial = 0;  ///< counts its allocations, so that an old handle does not pass for a new one
    std::vector<Transfer> chain;
    std::shared_ptr<const void> observation;
  };

  Channel& channelOf(Handle handle);
  /// Emptied.
  std::vector<Transfer>& chainFor(Handle handle, int32_t count);
  void perform(Handle handle, std::span<const Transfer> chain);

  uint32_t core_;
  std::vector<Channel> channels_;
  Totals totals_;
  Observer* observer_ = nullptr;
};

}  // namespace lockstep
