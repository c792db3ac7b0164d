#include "core/check/checked_call.hpp"

#include "core/check/shadow/thread_shadow.hpp"

namespace lockstep {

CheckedCall::CheckedCall(CheckedLaunch& launch, const CheckTraits& traits, const std::byte* block, DeviceChecks* device)
    : launch_(launch),
      traits_(traits),
      device_(device),
      storage_(argumentBoundsOffset(launch.kernel().launchBlockSize, launch.arguments().size()) + kMaxTypeAlignment),
      block_(alignedForAnyType(storage_.data())) {
  const uint32_t blockSize = launch.kernel().launchBlockSize;
  std::memcpy(block_, block, blockSize);
  const auto context = reinterpret_cast<uintptr_t>(this);
  std::memcpy(block_ + checkContextOffset(blockSize), &context, sizeof context);
  for (uint32_t i = 0; i < launch.arguments().size(); ++i) {
    const ObjectBounds bounds = boundsOf(launch.arguments()[i], i);
    std::memcpy(block_ + argumentBoundsOffset(blockSize, i), &bounds, sizeof bounds);
  }
  shadow_ = launch.shadow().borrow();
  shadow_->serve(*this);
}

CheckedCall::~CheckedCall() {
  launch_.shadow().giveBack(std::move(shadow_));
}

const ObjectBounds& CheckedCall::find(uint64_t address) {
  if (const auto own = device_ != nullptr ? device_->find(address) : std::nullopt) {
    return foundOnDevice_ = launch_.admit(*own);
  }
  for (const ObjectBounds& known : found_) {
    if (address - known.begin < std::max(known.readable, known.writable)) return known;
  }
  return found_[foundCount_++ % found_.size()] = launch_.find(address);
}

}  // namespace lockstep
