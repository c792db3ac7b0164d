#include "devices/cuda/gpu.hpp"

#include <cstdio>

#include "core/error.hpp"

namespace lockstep::cuda {
namespace {

/// The errors after which the driver refuses all further work: a bad address, a time-out, a trap and their kin.
bool isFault(Result result) {
  constexpr std::array kFaults{700, 702, 710, 714, 715, 716, 717, 718, 719};
  return std::ranges::count(kFaults, static_cast<int>(result)) != 0;
}

}  // namespace

Gpu::Gpu(int ordinal) {
  cuda::call(&Driver::device, &handle_, ordinal);
  architecture_ =
      10 * attribute(DeviceAttribute::ComputeCapabilityMajor) + attribute(DeviceAttribute::ComputeCapabilityMinor);
}

int Gpu::attribute(DeviceAttribute name) const {
  int value = 0;
  cuda::call(&Driver::deviceAttribute, &value, name, handle_);
  return value;
}

ContextHandle Gpu::context() {
  if (ContextHandle made = context_.load(std::memory_order_acquire)) return made;
  const std::lock_guard lock(contextMutex_);
  if (context_ == nullptr) {
    const ExitGate::Pass pass(ExitGate::ofDriver());
    require(pass.isGranted(), CL_OUT_OF_RESOURCES, "the process is exiting");
    ContextHandle made = nullptr;
    cuda::call(&Driver::retainContext, &made, handle_);
    context_ = made;
  }
  return context_;
}

Gpu::Visit::Visit(Gpu& gpu) {
  if (!pass.isGranted()) return;
  ContextHandle wanted = gpu.context();
  ContextHandle current = nullptr;
  result = driver().currentContext(&current);
  if (result != Result::Success || current == wanted) return;
  result = driver().pushContext(wanted);
  // A thread that had none keeps the first GPU's, which is the one that CUDA would give it anyway.
  hasPushed = result == Result::Success && (current != nullptr || gpu.handle_ != 0);
}

Gpu::Visit::~Visit() {
  ContextHandle popped = nullptr;
  if (hasPushed) driver().popContext(&popped);
}

void Gpu::check(Result result, const char* call) {
  if (result == Result::Success) return;
  if (!isFault(result)) return cuda::check(result, call);
  const std::string reason = "a kernel has faulted, and this process can no longer use the GPU: " + describe(result);
  // Many applications check no event, and would only show wrong results.
  if (!hasReportedFault_.test_and_set()) std::fprintf(stderr, "lockstep: %s\n", reason.c_str());
  fail(CL_OUT_OF_RESOURCES, reason);
}

StreamHandle Gpu::createStream() {
  StreamHandle stream = nullptr;
  call(&Driver::createStream, &stream, kNonBlockingStream);
  return stream;
}

GpuEvent::GpuEvent(Gpu& gpu, StreamHandle stream, bool isTimed) : gpu_(gpu), isTimed_(isTimed) {
  {
    const std::lock_guard lock(gpu.eventMutex_);
    std::vector<EventHandle>& spare = gpu.spareEvents_[isTimed ? 1 : 0];
    if (!spare.empty()) {
      handle_ = spare.back();
      spare.pop_back();
    }
  }
  if (handle_ == nullptr) gpu.call(&Driver::createEvent, &handle_, isTimed ? 0 : kEventWithoutTiming);
  const Result recorded = gpu.tryCall(&Driver::recordEvent, handle_, stream);
  if (recorded != Result::Success) recycle();
  gpu.check(recorded, "cuEventRecord");
}

void GpuEvent::recycle() {
  const std::lock_guard lock(gpu_.eventMutex_);
  gpu_.spareEvents_[isTimed_ ? 1 : 0].push_back(handle_);
}

bool GpuEvent::isReached() const {
  const Result result = gpu_.tryCall(&Driver::queryEvent, handle_);
  if (result == Result::NotReady) return false;
  gpu_.check(result, "cuEventQuery");
  return true;
}

void GpuEvent::wait() const {
  pollUntil([this] { return isReached(); });
}

uint64_t GpuEvent::nanosecondsSince(const GpuEvent& earlier) const noexcept {
  float milliseconds = 0;
  gpu_.tryCall(&Driver::elapsedMilliseconds, &milliseconds, earlier.handle_, handle_);
  return static_cast<uint64_t>(1e6 * std::max<double>(milliseconds, 0));
}

}  // namespace lockstep::cuda
