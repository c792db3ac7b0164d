#pragma once

#include <csetjmp>
#include <optional>

#include "core/device_program.hpp"
#include "devices/cpu/variant_source.hpp"
#include "devices/dsp/chip.hpp"
#include "devices/dsp/core_checks.hpp"

namespace lockstep {

/// One core's share of a launch, as the services that its code calls see it.
class RunningKernel {
 public:
  /// That of this thread. Only for the services.
  static RunningKernel& current();

  RunningKernel(Chip& chip, Core& core, const KernelSource& source, const Launch& launch, const CpuVariant& variant);

  /// Runs work-items and prints their output. Throws the status of the launch if they are cut short.
  void run(const Box& box);

  Chip& chip() const { return chip_; }
  Core& core() const { return core_; }
  const Launch& launch() const { return launch_; }
  /// Null unless the launch is checked.
  CoreChecks* checks() const { return checks_.get(); }
  void flushOutput() const { core_.output.flush(source_.executable->info.printfFormats); }
  void throwIfStopped() const;

  /// Inside a catch block: notes the exception in flight as the failure of `service`.
  void noteFailure(std::string_view service) noexcept;
  /// Jumps back into run(), which throws the noted failure. The frames in between must own nothing.
  [[noreturn]] void leave();

 private:
  void copyBlockForPrintf();
  static void enter(const void* launchBlock, void* arena, const Box* box);
  bool isStopped() const { return core_.stopFlag.load(std::memory_order_relaxed) != 0; }

  Chip& chip_;
  Core& core_;
  const KernelSource& source_;
  const Launch& launch_;
  const CpuEntry entry_;
  const uint64_t arenaBytes_;
  std::vector<std::byte> blockStorage_;
  const std::byte* block_;  ///< the launch's, or a copy that names this core's printf buffer or its checks
  std::unique_ptr<CoreChecks> checks_;
  std::jmp_buf exit_{};
  std::optional<Error> failure_;
  std::string_view failedService_;
};

}  // namespace lockstep
