#include "devices/cuda/exit_gate.hpp"

#include <unistd.h>

#include <array>
#include <cstdlib>

#include "devices/cuda/gpu.hpp"

namespace lockstep::cuda {
namespace {

constinit thread_local bool isExiting = false;

using Gates = std::array<ExitGate, 2>;

}  // namespace

ExitGate& ExitGate::ofDriver() {
  return perProcess<Gates>()[0];
}

ExitGate& ExitGate::ofAssembler() {
  return perProcess<Gates>()[1];
}

void ExitGate::arm() {
  struct EndOfMainThread {
    ~EndOfMainThread() { ofAssembler().close(); }
  };
  [[maybe_unused]] static const int closesAtExit = std::atexit([] {
    ofAssembler().close();
    ofDriver().close();
  });
  if (gettid() == getpid()) {
    [[maybe_unused]] thread_local const EndOfMainThread closesEarlier;
  }
}

bool ExitGate::isExitingThread() {
  return isExiting;
}

void ExitGate::close() {
  isExiting = true;
  isClosed_ = true;
  pollUntil([this] { return inside_ == 0; });
}

}  // namespace lockstep::cuda
