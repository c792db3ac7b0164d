#pragma once

#include "core/kernel.hpp"
#include "core/small_array.hpp"

namespace lockstep {

/// The work-items of a launch. Unused dimensions have size 1 and offset 0.
struct NdRange {
  uint32_t dimensions = 1;
  Extent offset{0, 0, 0};
  Extent global{1, 1, 1};
  Extent local{1, 1, 1};
};

/// The work of a command that runs a kernel: a snapshot of its arguments, and the code for them.
class KernelLaunch {
 public:
  /// All arguments must be set and alive, and the range valid. Waits for the compiler if there is no code yet.
  KernelLaunch(const Kernel& kernel, const Kernel::Binding& binding, const NdRange& range,
               uint32_t timeoutMilliseconds);
  KernelLaunch(const KernelLaunch&) = delete;
  KernelLaunch& operator=(const KernelLaunch&) = delete;

  bool isBrief(Stream& stream) const;
  void run(Stream& stream);
  profile::CommandRecord* record(profile::CommandRecord command) const;
  void attribute(profile::CommandRecord& command) const;

 private:
  static constexpr size_t kUsualBlockBytes = 256;
  static constexpr size_t kUsualOperands = 8;

  LaunchHeader& header() const { return *reinterpret_cast<LaunchHeader*>(block_); }
  Launch launch() const { return {block_, facts_, timeoutMilliseconds_, {operands_.data(), info_.args.size()}}; }
  uint32_t describeRange(const NdRange& range);
  uint32_t bindMemory(const Kernel& kernel);
  void runCode(Stream& stream) const;

  std::shared_ptr<DeviceProgram> program_;
  const KernelInfo& info_;
  SmallArray<std::byte, kUsualBlockBytes + kMaxTypeAlignment> storage_;
  std::byte* block_;                                  ///< the aligned part of `storage_`
  SmallArray<Ref<Memory>, kUsualOperands> operands_;  ///< by argument
  std::vector<size_t> localBytes_;                    ///< by argument, if it is checked
  uint32_t facts_ = 0;
  uint32_t timeoutMilliseconds_;
  std::vector<std::shared_ptr<Storage>> mirroredSvm_;  ///< that the kernel may reach
  KernelCode* code_ = nullptr;
  uint32_t profileId_ = 0;
};

}  // namespace lockstep
