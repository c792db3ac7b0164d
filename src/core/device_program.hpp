// How a device runs kernels. It supplies a DeviceKernel for each; all that devices share is in DeviceProgram.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "core/codegen_override.hpp"
#include "core/device.hpp"
#include "core/launch.hpp"
#include "core/profile/recorder.hpp"
#include "protocol/hash.hpp"
#include "protocol/program_binary.hpp"

namespace lockstep {

/// A program binary that has been found sound.
struct LoadedBinary {
  /// Null if `bytes` are no program binary.
  static std::shared_ptr<const LoadedBinary> read(std::string bytes);

  std::string bytes;
  Hash hash;
  BinaryType type;
  bool optimize;
  bool needsDsp;
  ProgramInfo info;
};

/// What a device compiles a kernel from.
struct KernelSource {
  std::shared_ptr<const LoadedBinary> executable;
  KernelInfo info;
  CodegenOverride codegen;
  profile::KernelRecord* record = nullptr;  ///< for `lockstep profile`
};

/// Code for some launches of a kernel. Any number of threads may call it at once.
class KernelCode {
 public:
  /// Whether run() is known to take a few microseconds at most.
  virtual bool isBrief(const Launch& launch) = 0;
  /// The stream is one of the kernel's device, or of a sub-device. The launch block has to outlast only the call.
  virtual void run(Stream& stream, const Launch& launch) = 0;

 protected:
  ~KernelCode() = default;
};

/// A kernel on a root device, shared by all cl_kernel objects of that name. Making one compiles nothing.
class DeviceKernel {
 public:
  virtual ~DeviceKernel() = default;

  virtual size_t maxGroupSize() const = 0;
  virtual size_t preferredGroupSizeMultiple() const = 0;
  /// For a launch that leaves it open. The result divides `globalSize`.
  virtual Extent chooseLocalSize(const Extent& globalSize, unsigned computeUnits) const = 0;

  /// Hears that the application has asked for this kernel by name, and so is likely to launch it. Does not wait.
  virtual void expectLaunch() = 0;
  /// Called when a launch is enqueued; may wait for the compiler. The result lives as long as this kernel.
  /// Throws CL_OUT_OF_RESOURCES if the launch cannot be run.
  virtual KernelCode& prepare(const Launch& launch) = 0;

  uint32_t profileId = 0;  ///< that of its source's record
};

/// An executable on a root device and its sub-devices.
class DeviceProgram {
 public:
  DeviceProgram(Device& device, std::shared_ptr<const LoadedBinary> executable, CodegenOverride codegen);
  /// Runs the destructors of the program-scope variables, if their constructors have run.
  ~DeviceProgram();

  Device& device() const { return device_; }
  const ProgramInfo& info() const { return executable_->info; }
  bool isChecked() const { return codegen_.checks != 0; }
  /// `index` is that in info().kernels.
  DeviceKernel& kernel(size_t index);

  /// Allocates the program-scope variables and compiles their initializer and finalizer, the first time. Null if there
  /// are none.
  Address prepareGlobals();
  /// Gives them their first values, the first time.
  void initializeGlobals(Stream& stream);
  bool hasUninitializedGlobals() const { return hasUninitializedGlobals_; }

 private:
  struct Globals;

  Device& device_;
  std::shared_ptr<const LoadedBinary> executable_;
  CodegenOverride codegen_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<DeviceKernel>> kernels_;
  std::unique_ptr<Globals> globals_;
  std::atomic<bool> hasUninitializedGlobals_ = info().initializer.has_value();
};

}  // namespace lockstep
