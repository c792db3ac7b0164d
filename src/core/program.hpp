#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <span>

#include "core/context.hpp"
#include "core/device_program.hpp"
#include "protocol/messages.hpp"

namespace lockstep {

class Program final : public ApiObject<cl_program, ObjectKind::Program, CL_INVALID_PROGRAM> {
 public:
  enum class Origin : uint8_t { Source, Spirv, Binary, Link };
  using Devices = std::span<const Ref<Device>>;

  /// What the program is on one device.
  struct Build {
    cl_build_status status = CL_BUILD_NONE;
    std::string options;
    std::string log;
    bool describesArguments = false;  ///< it, or all that it links, had -cl-kernel-arg-info
    std::shared_ptr<const LoadedBinary> binary;
    std::shared_ptr<DeviceProgram> executable;
  };

  /// Keeps the executables as they are, for as long as a kernel lives.
  class Attachment {
   public:
    /// Throws CL_INVALID_PROGRAM_EXECUTABLE if there is none.
    explicit Attachment(Program& program);
    Attachment(const Attachment& other) : Attachment(*other.program_) {}
    Attachment& operator=(const Attachment&) = delete;
    ~Attachment();
    Program& program() const { return *program_; }

   private:
    Ref<Program> program_;
  };

  Program(Context& context, std::string source);
  /// Throws CL_INVALID_VALUE unless the module is valid SPIR-V for OpenCL.
  Program(Context& context, SpirvCheckRequest spirv);
  /// With one binary for each device.
  Program(Context& context, Devices devices, std::span<const std::shared_ptr<const LoadedBinary>> binaries);
  /// A program that link() is going to fill.
  Program(Context& context, Devices devices);

  Context& context() const { return *context_; }
  const Context* owningContext() const override { return context_.get(); }
  Origin origin() const { return origin_; }
  std::string_view source() const { return origin_ == Origin::Source ? input_ : std::string_view(); }
  std::string_view spirv() const { return origin_ == Origin::Spirv ? input_ : std::string_view(); }
  /// Whether it has a source or a SPIR-V module.
  bool isCompilable() const { return origin_ == Origin::Source || origin_ == Origin::Spirv; }
  Devices devices() const { return devices_; }
  /// Whether `device` is one of devices(), or a part of one.
  bool serves(const Device& device) const;
  /// A sub-device with no build of its own has its parent's.
  Build buildOn(const Device& device) const;
  /// That of the first device that has one. Throws CL_INVALID_PROGRAM_EXECUTABLE if none has.
  std::shared_ptr<DeviceProgram> anyExecutable() const;

  /// Gives a specialization constant its value for later builds. Throws CL_INVALID_SPEC_ID or CL_INVALID_VALUE.
  void specialize(uint32_t id, size_t size, const void* value);

  // These three wait for the compiler, and return the error of a failed step, whose log buildOn() has too.
  // They throw if the step cannot begin.
  std::optional<Error> build(Devices devices, const std::string& options);
  std::optional<Error> compile(Devices devices, const std::string& options, const std::vector<EmbeddedHeader>& headers);
  std::optional<Error> link(const std::string& options, std::span<const Ref<Program>> inputs);

 private:
  struct Step;

  CompileRequest requestFor(const Device& device, const std::string& options) const;
  std::optional<Error> run(const Step& step, Devices devices, const std::string& options);
  static Build perform(const Step& step, Device& device, std::string options, cl_int& code);
  std::optional<size_t> indexOf(const Device* device) const;

  Ref<Context> context_;
  Origin origin_;
  std::string input_;  ///< the source, or the bytes of the SPIR-V module
  std::vector<SpecConstant> declaredConstants_;
  std::vector<Ref<Device>> devices_;

  mutable std::mutex mutex_;
  std::vector<Build> builds_;  ///< in the order of `devices_`
  std::map<uint32_t, SpecConstant> givenConstants_;
  size_t attachmentCount_ = 0;
};

}  // namespace lockstep
