#pragma once

#include <span>

#include "core/memory.hpp"
#include "core/program.hpp"
#include "core/sampler.hpp"

namespace lockstep {

/// A kernel and its arguments. As the standard has it, arguments must not be set by several threads at once.
class Kernel final : public ApiObject<cl_kernel, ObjectKind::Kernel, CL_INVALID_KERNEL> {
 public:
  /// The kernel on one of its program's devices.
  struct Binding {
    const Device* device = nullptr;
    std::shared_ptr<DeviceProgram> program;
    const KernelInfo* info = nullptr;
    DeviceKernel* code = nullptr;
    bool describesArguments = false;
  };

  struct Argument {
    bool isSet = false;
    bool reachesSvm = false;
    size_t localBytes = 0;
    /// The standard forbids a kernel to keep its arguments alive, so a launch has to check `memoryLife` first.
    Memory* memory = nullptr;
    std::weak_ptr<const void> memoryLife;
  };

  /// Throws CL_INVALID_PROGRAM_EXECUTABLE, CL_INVALID_KERNEL_NAME or CL_INVALID_KERNEL_DEFINITION.
  Kernel(Program& program, std::string_view name);
  /// A kernel of its own, with the arguments that `other` has now.
  Kernel(const Kernel& other);

  Program& program() const { return attachment_.program(); }
  Context& context() const { return program().context(); }
  const Context* owningContext() const override { return &context(); }
  /// Its name and arguments are those on all devices.
  const KernelInfo& info() const { return *bindings_.front().info; }
  bool describesArguments() const { return bindings_.front().describesArguments; }
  /// Throws CL_INVALID_ARG_INDEX.
  const ArgInfo& argumentInfo(size_t index) const;
  /// Throws `code` if the program has no executable for `device`.
  const Binding& on(const Device& device, cl_int code) const;

  /// Lets the devices start on code for the kernel.
  void expectLaunch() const;

  void setValue(size_t index, const void* value);
  void setMemory(size_t index, Memory* memory);
  void setSvmPointer(size_t index, const void* pointer);
  void setLocalBytes(size_t index, size_t bytes);
  void setSampler(size_t index, const Sampler& sampler);
  void setUsesSvmPointers(bool uses) { usesSvmPointers_ = uses; }
  void setUsesSystemSvm(bool uses) { usesSystemSvm_ = uses; }
  void setTimeoutMilliseconds(uint32_t timeout) { timeoutMilliseconds_ = timeout; }

  std::span<const Argument> arguments() const { return arguments_; }
  /// Whether the application has said that the kernel follows pointers that are not its arguments.
  bool followsSvmPointers() const { return usesSvmPointers_ || usesSystemSvm_; }
  /// It counts only on a queue with CL_QUEUE_KERNEL_TIMEOUT_COMPUTE_UNIT_TI.
  uint32_t timeoutMilliseconds() const { return timeoutMilliseconds_; }
  /// Complete but for the header and the slots of memory objects.
  std::span<const std::byte> launchBlock() const { return block_; }
  /// The `local` arguments together, as they were set and with their padding. Neither sum overflows.
  uint64_t localArgumentBytes() const { return localArgumentBytes_; }
  uint64_t paddedLocalArgumentBytes() const { return paddedLocalArgumentBytes_; }

 private:
  Program::Attachment attachment_;
  std::vector<Binding> bindings_;
  std::vector<Argument> arguments_;
  std::vector<std::byte> block_;
  uint64_t localArgumentBytes_ = 0;
  uint64_t paddedLocalArgumentBytes_ = 0;
  uint32_t timeoutMilliseconds_ = 0;
  bool usesSvmPointers_ = false;
  bool usesSystemSvm_ = false;
};

}  // namespace lockstep
