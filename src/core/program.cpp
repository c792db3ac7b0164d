#include "core/program.hpp"

#include <algorithm>
#include <cstring>

#include "core/cached_compiler.hpp"
#include "core/options.hpp"
#include "core/spirv_support.hpp"
#include "protocol/build_options.hpp"

namespace lockstep {

/// What differs between building, compiling and linking.
struct Program::Step {
  BuildStep options;
  cl_int invalidOptionsCode;
  cl_int failureCode;
  std::function<ProgramReply(const Device& device, const std::string& options)> produce;
  bool inputsDescribeArguments = false;
};

namespace {

constexpr std::string_view kErrorPrefix = "error: ";

bool isLinkable(const Program::Build& build) {
  return build.binary && build.binary->type != BinaryType::Executable;
}

}  // namespace

Program::Attachment::Attachment(Program& program) : program_(program) {
  const std::scoped_lock lock(program.mutex_);
  require(std::ranges::any_of(program.builds_, [](const Build& build) { return build.executable != nullptr; }),
          CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built into an executable");
  ++program.attachmentCount_;
}

Program::Attachment::~Attachment() {
  const std::scoped_lock lock(program_->mutex_);
  --program_->attachmentCount_;
}

Program::Program(Context& context, Devices devices)
    : context_(context), origin_(Origin::Link), devices_(devices.begin(), devices.end()), builds_(devices.size()) {}

Program::Program(Context& context, std::string source) : Program(context, context.devices()) {
  origin_ = Origin::Source;
  input_ = std::move(source);
}

Program::Program(Context& context, SpirvCheckRequest spirv) : Program(context, context.devices()) {
  SpirvCheckReply reply = checkCached(spirv);
  if (!reply.isValid) {
    // There is no program yet whose log could say why.
    std::string_view reason = reply.log;
    if (reason.starts_with(kErrorPrefix)) reason.remove_prefix(kErrorPrefix.size());
    throw Error(CL_INVALID_VALUE, std::string(reason.substr(0, reason.size() - 1)), Error::Volume::Loud);
  }
  origin_ = Origin::Spirv;
  input_ = std::move(spirv.module);
  declaredConstants_ = std::move(reply.specConstants);
}

Program::Program(Context& context, Devices devices, std::span<const std::shared_ptr<const LoadedBinary>> binaries)
    : Program(context, devices) {
  origin_ = Origin::Binary;
  for (size_t i = 0; i < builds_.size(); ++i) builds_[i].binary = binaries[i];
}

std::optional<size_t> Program::indexOf(const Device* device) const {
  for (; device != nullptr; device = device->parent()) {
    const auto found = std::ranges::find(devices_, device, &Ref<Device>::get);
    if (found != devices_.end()) return found - devices_.begin();
  }
  return std::nullopt;
}

bool Program::serves(const Device& device) const {
  return indexOf(&device).has_value();
}

Program::Build Program::buildOn(const Device& device) const {
  const std::scoped_lock lock(mutex_);
  for (auto index = indexOf(&device); index; index = indexOf(devices_[*index]->parent())) {
    const Build& build = builds_[*index];
    if (build.status != CL_BUILD_NONE || build.binary) return build;
  }
  return {};
}

std::shared_ptr<DeviceProgram> Program::anyExecutable() const {
  const std::scoped_lock lock(mutex_);
  for (const Build& build : builds_) {
    if (build.executable) return build.executable;
  }
  fail(CL_INVALID_PROGRAM_EXECUTABLE, "the program has not been built into an executable");
}

void Program::specialize(uint32_t id, size_t size, const void* value) {
  const auto declared = std::ranges::find(declaredConstants_, id, &SpecConstant::id);
  require(declared != declaredConstants_.end(), CL_INVALID_SPEC_ID, "the module has no specialization constant ", id);
  require(value != nullptr, CL_INVALID_VALUE, "the value is null");
  require(size == declared->size && size <= sizeof declared->value, CL_INVALID_VALUE, "specialization constant ", id,
          " has ", declared->size, " bytes, not ", size);
  SpecConstant given = *declared;
  std::memcpy(&given.value, value, size);
  const std::scoped_lock lock(mutex_);
  givenConstants_[id] = given;
}

CompileRequest Program::requestFor(const Device& device, const std::string& options) const {
  CompileRequest request{.source = input_, .options = options, .dialect = device.dialect()};
  if (origin_ != Origin::Spirv) return request;
  require(takesSpirv(device.description()), CL_INVALID_OPERATION, "the device takes no SPIR-V");
  request.language = SourceLanguage::Spirv;
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, constant] : givenConstants_) request.specConstants.push_back(constant);
  return request;
}

std::optional<Error> Program::build(Devices devices, const std::string& options) {
  const auto produce = [&](const Device& device, const std::string& text) {
    if (isCompilable()) return compileCached(requestFor(device, text));
    const Build loaded = buildOn(device);
    if (isLinkable(loaded)) return linkCached({.binaries = {loaded.binary->bytes}, .dialect = device.dialect()});
    return ProgramReply{.binary = loaded.binary->bytes};
  };
  return run({BuildStep::Compile, CL_INVALID_BUILD_OPTIONS, CL_BUILD_PROGRAM_FAILURE, produce}, devices, options);
}

std::optional<Error> Program::compile(Devices devices, const std::string& options,
                                      const std::vector<EmbeddedHeader>& headers) {
  const auto produce = [&](const Device& device, const std::string& text) {
    CompileRequest request = requestFor(device, text);
    request.headers = headers;
    request.link = false;
    return compileCached(std::move(request));
  };
  return run({BuildStep::Compile, CL_INVALID_COMPILER_OPTIONS, CL_COMPILE_PROGRAM_FAILURE, produce}, devices, options);
}

std::optional<Error> Program::link(const std::string& options, std::span<const Ref<Program>> inputs) {
  bool describesArguments = true;
  const auto binariesOn = [&](const Device& device) {
    std::vector<std::string> binaries;
    for (const Ref<Program>& input : inputs) {
      const Build build = input->buildOn(device);
      require(build.status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "an input program is still being compiled");
      if (!isLinkable(build)) continue;
      binaries.push_back(build.binary->bytes);
      describesArguments = describesArguments && build.describesArguments;
    }
    require(binaries.empty() || binaries.size() == inputs.size(), CL_INVALID_OPERATION, "only ", binaries.size(),
            " of the ", inputs.size(), " input programs are compiled objects or libraries");
    return binaries;
  };
  std::vector<Ref<Device>> devices = devices_;
  std::erase_if(devices, [&](const Ref<Device>& device) { return binariesOn(*device).empty(); });
  require(!devices.empty(), CL_INVALID_OPERATION, "no input program is a compiled object or a library");

  const auto produce = [&](const Device& device, const std::string& text) {
    return linkCached({binariesOn(device), text, device.dialect()});
  };
  return run({BuildStep::Link, CL_INVALID_LINKER_OPTIONS, CL_LINK_PROGRAM_FAILURE, produce, describesArguments},
             devices, options);
}

std::optional<Error> Program::run(const Step& step, Devices devices, const std::string& options) {
  std::unique_lock lock(mutex_);
  require(attachmentCount_ == 0, CL_INVALID_OPERATION, "the program has kernels that have not been released");
  const auto buildOf = [&](const Ref<Device>& device) -> Build& { return builds_[*indexOf(device.get())]; };
  for (const Ref<Device>& device : devices) {
    require(buildOf(device).status != CL_BUILD_IN_PROGRESS, CL_INVALID_OPERATION, "the program is being built already");
  }
  for (const Ref<Device>& device : devices) {
    Build& build = buildOf(device);
    build = {.status = CL_BUILD_IN_PROGRESS, .binary = origin_ == Origin::Binary ? build.binary : nullptr};
  }

  std::optional<Error> error;
  Build result;
  for (size_t i = 0; i < devices.size(); ++i) {
    // The parts of one device share an executable, and with it the program-scope variables.
    if (i == 0 || &devices[i]->root() != &devices[i - 1]->root()) {
      cl_int code = CL_SUCCESS;
      lock.unlock();
      result = perform(step, *devices[i], options, code);
      lock.lock();
      if (code != CL_SUCCESS && !error) error.emplace(code, result.log);
    }
    Build& build = buildOf(devices[i]);
    const auto loaded = build.binary;
    build = result;
    if (!build.binary) build.binary = loaded;
  }
  return error;
}

/// Every failure ends up in the log, so that no build stays in progress.
Program::Build Program::perform(const Step& step, Device& device, std::string options, cl_int& code) {
  Build build{.status = CL_BUILD_ERROR, .options = options};
  code = step.failureCode;
  profile::Span span(device, options);
  try {
    CodegenOverride codegen = takeCodegenOverride(options);
    codegen.checks = lockstep::options().kernelChecks;
    const bool isDsp = device.dialect().tiDsp;
    if (!isDsp) codegen.checks &= ~kCheckEdma;
    build.describesArguments =
        parseBuildOptions(options, step.options, isDsp).kernelArgInfo || step.inputsDescribeArguments;
    ProgramReply reply = step.produce(device, options);
    build.log = std::move(reply.log);
    build.binary = LoadedBinary::read(std::move(reply.binary));
    if (!build.binary) return build;
    span.setBinary(build.binary->hash);
    if (build.binary->type == BinaryType::Executable) {
      build.executable = std::make_shared<DeviceProgram>(device, build.binary, std::move(codegen));
    }
    build.status = CL_BUILD_SUCCESS;
    code = CL_SUCCESS;
  } catch (const InvalidOption& invalid) {
    build.log = std::string(kErrorPrefix) + invalid.what() + '\n';
    code = step.invalidOptionsCode;
  } catch (const std::exception&) {
    const Error error = currentError();
    build.log = std::string(kErrorPrefix) + error.what() + '\n';
    code = error.code();
  }
  return build;
}

}  // namespace lockstep
