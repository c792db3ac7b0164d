#pragma once

#include "core/check/checked_launch.hpp"

namespace lockstep {

/// What a device with services adds to the checks of one thread's calls.
class DeviceChecks {
 public:
  /// One of the device's own objects, which take precedence over the buffers that they lie in.
  virtual std::optional<CheckedObject> find(uint64_t address) = 0;
  /// See kCheckCall and kCheckCallPointer.
  virtual void beginService(const FaultAccess& call) = 0;
  virtual void notePointer(uint32_t argument, uint32_t object, int64_t offset) = 0;
  /// Whether the device itself is using one of these bytes. Only then does it hear of an access to them.
  virtual bool isInUse(uint64_t address, uint64_t size) const = 0;
  virtual void noteAccess(const FaultAccess& access, uint64_t address, uint64_t size) = 0;

 protected:
  ~DeviceChecks() = default;
};

/// One thread's calls of one variant in a checked launch. It is the `context` that the variant's hooks get.
class CheckedCall {
 public:
  /// `block` is the launch block that an unchecked variant would get.
  CheckedCall(CheckedLaunch& launch, const CheckTraits& traits, const std::byte* block, DeviceChecks* device = nullptr);
  CheckedCall(const CheckedCall&) = delete;
  CheckedCall& operator=(const CheckedCall&) = delete;
  ~CheckedCall();

  /// For the variant: with this context, and the bounds of the arguments.
  const std::byte* block() const { return block_; }
  CheckedLaunch& launch() const { return launch_; }
  const CheckTraits& traits() const { return traits_; }
  DeviceChecks* device() const { return device_; }
  ThreadShadow& shadow() const { return *shadow_; }

  CheckedObject objectOf(uint32_t id) const { return launch_.objectOf(id, traits_); }
  FaultAccess accessAt(uint32_t site, const Extent& item) const { return {&traits_.sites[site], item}; }
  /// See kCheckFind.
  const ObjectBounds& find(uint64_t address);

 private:
  CheckedLaunch& launch_;
  const CheckTraits& traits_;
  DeviceChecks* device_;
  std::vector<std::byte> storage_;
  std::byte* block_;  ///< the aligned part of `storage_`
  ObjectBounds foundOnDevice_;
  std::array<ObjectBounds, 4> found_;  ///< lately, which spares most pointers the locks
  size_t foundCount_ = 0;
  std::unique_ptr<ThreadShadow> shadow_;
};

}  // namespace lockstep
