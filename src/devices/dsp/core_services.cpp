#include <thread>

#include "core/process.hpp"
#include "devices/dsp/service_table.hpp"
#include "protocol/ti/dsp_c.h"

namespace lockstep {
namespace {

uint32_t coreNumber(RunningKernel& kernel) {
  return kernel.core().number;
}

int localCoreNumber(RunningKernel& kernel) {
  return static_cast<int>(kernel.core().number - kernel.chip().coresInUse.first);
}

uint32_t megahertz(RunningKernel& kernel) {
  return kernel.chip().model.megahertz;
}

/// The host's time, at the chip's rate.
uint64_t cycles(RunningKernel& kernel) {
  const uint64_t now = nowNanoseconds();
  return now / 1000 * megahertz(kernel) + now % 1000 * megahertz(kernel) / 1000;
}

uint32_t lowCycles(RunningKernel& kernel) {
  return static_cast<uint32_t>(cycles(kernel));
}

/// Sleeps through a long one, as the chip may have more cores than the host.
void delay(RunningKernel& kernel, uint64_t count) {
  constexpr std::chrono::microseconds kNap{500};
  const uint64_t start = cycles(kernel);
  kernel.flushOutput();
  for (uint64_t spent = 0; spent < count; spent = cycles(kernel) - start) {
    kernel.throwIfStopped();
    if (count - spent > 2 * kNap.count() * megahertz(kernel)) std::this_thread::sleep_for(kNap);
  }
}

template <uint32_t Kibibytes>
int setL1dCache(RunningKernel& kernel) {
  kernel.core().memory.setL1dCacheBytes(Kibibytes << 10);
  return 1;
}

template <uint32_t Kibibytes>
int setL2Cache(RunningKernel& kernel) {
  return kernel.core().memory.setL2CacheBytes(Kibibytes << 10) ? 1 : 0;
}

template <auto Query>
auto askMemory(RunningKernel& kernel) {
  return (kernel.core().memory.*Query)();
}

/// Says so behind what the kernel has printed.
[[noreturn]] void end(RunningKernel& kernel, cl_int status, const std::string& notice, const std::string& call) {
  kernel.flushOutput();
  kernel.core().output.print(notice);
  fail(status, "it called ", call);
}

void abortKernel(RunningKernel& kernel) {
  end(kernel, CL_ERROR_KERNEL_ABORT_TI, "Abort. ", "abort()");
}

void exitKernel(RunningKernel& kernel, int status) {
  const std::string argument = "(" + std::to_string(status) + ")";
  end(kernel, CL_ERROR_KERNEL_EXIT_TI, "Exit " + argument + ". ", "exit" + argument);
}

const volatile uint32_t* stopFlag(RunningKernel& kernel) {
  return reinterpret_cast<const volatile uint32_t*>(&kernel.core().stopFlag);
}

void stop(RunningKernel& kernel) {
  kernel.throwIfStopped();
}

}  // namespace

std::span<const Service> coreServices() {
  static const std::array table{
      SERVICE(__core_num, coreNumber),
      SERVICE(__local_core_num, localCoreNumber),
      SERVICE(__dsp_frequency, megahertz),
      SERVICE(__clock64, cycles),
      SERVICE(__clock, lowCycles),
      SERVICE(__cycle_delay, delay),
      SERVICE(__cache_l1d_none, setL1dCache<0>),
      SERVICE(__cache_l1d_4k, setL1dCache<4>),
      SERVICE(__cache_l1d_8k, setL1dCache<8>),
      SERVICE(__cache_l1d_16k, setL1dCache<16>),
      SERVICE(__cache_l1d_all, setL1dCache<32>),
      SERVICE(__cache_l2_none, setL2Cache<0>),
      SERVICE(__cache_l2_32k, setL2Cache<32>),
      SERVICE(__cache_l2_64k, setL2Cache<64>),
      SERVICE(__cache_l2_128k, setL2Cache<128>),
      SERVICE(__cache_l2_256k, setL2Cache<256>),
      SERVICE(__cache_l2_512k, setL2Cache<512>),
      SERVICE(__cache_l1d_size, askMemory<&CoreMemory::l1dCacheBytes>),
      SERVICE(__cache_l2_size, askMemory<&CoreMemory::l2CacheBytes>),
      SERVICE(__scratch_l1d_start, askMemory<&CoreMemory::l1dScratch>),
      SERVICE(__scratch_l1d_size, askMemory<&CoreMemory::l1dScratchBytes>),
      SERVICE(__scratch_l2_start, askMemory<&CoreMemory::l2Scratch>),
      SERVICE(__scratch_l2_size, askMemory<&CoreMemory::l2ScratchBytes>),
      SERVICE(__kernel_abort, abortKernel),
      SERVICE(__kernel_exit, exitKernel),
      SERVICE(__kernel_stop_flag, stopFlag),
      SERVICE(__kernel_stop, stop),
  };
  return table;
}

}  // namespace lockstep
