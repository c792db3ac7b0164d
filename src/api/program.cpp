// Making and building programs.
#include "core/program.hpp"

#include <elf.h>

#include <algorithm>
#include <cstring>

#include "api/entry.hpp"
#include "core/spirv_support.hpp"
#include "core/spirv_translator.hpp"

using namespace lockstep;

namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program program, void* userData);

/// The devices of a list that the application has passed; `all` if it has passed none.
std::vector<Ref<Device>> checkDevices(cl_uint count, const cl_device_id* handles, Program::Devices all) {
  require((count == 0) == (handles == nullptr), CL_INVALID_VALUE, "the device list and its length disagree");
  if (count == 0) return {all.begin(), all.end()};
  std::vector<Ref<Device>> devices;
  for (cl_uint i = 0; i < count; ++i) {
    const Ref<Device>& device = devices.emplace_back(unwrap<Device>(handles[i]));
    require(std::ranges::count(all, device) != 0, CL_INVALID_DEVICE, "device ", i,
            " of the list does not belong to the context or program");
  }
  return devices;
}

void checkCallback(BuildCallback callback, const void* userData) {
  require(callback != nullptr || userData == nullptr, CL_INVALID_VALUE, "there is user data but no callback");
}

std::string textOf(const char* options) {
  return options != nullptr ? options : "";
}

Program& unwrapInContext(cl_program handle, const Context& context) {
  Program& program = unwrap<Program>(handle);
  require(&program.context() == &context, CL_INVALID_CONTEXT, "an input program has a different context");
  return program;
}

std::vector<EmbeddedHeader> checkHeaders(const Context& context, cl_uint count, const cl_program* programs,
                                         const char** names) {
  require((count == 0) == (programs == nullptr) && (count == 0) == (names == nullptr), CL_INVALID_VALUE,
          "the headers, their names and their number disagree");
  std::vector<EmbeddedHeader> headers;
  for (cl_uint i = 0; i < count; ++i) {
    const Program& header = unwrapInContext(programs[i], context);
    require(names[i] != nullptr, CL_INVALID_VALUE, "header ", i, " has no name");
    require(header.origin() == Program::Origin::Source, CL_INVALID_OPERATION, "header ", i, " has no source");
    headers.push_back({names[i], std::string(header.source())});
  }
  return headers;
}

void checkTakesSpirv(Program::Devices devices) {
  if (std::ranges::any_of(devices, [](const Ref<Device>& device) { return takesSpirv(device->description()); })) return;
  const SpirvTranslator& translator = spirvTranslator();
  fail(CL_INVALID_OPERATION, translator.isFound() ? "the DSP takes no SPIR-V" : "there is " + translator.shortfall);
}

/// What TI's own compiler makes.
bool isC66xBinary(const unsigned char* bytes, size_t length) {
  Elf32_Ehdr header{};
  if (length < offsetof(Elf32_Ehdr, e_version) || std::memcmp(bytes, ELFMAG, SELFMAG) != 0) return false;
  std::memcpy(&header, bytes, offsetof(Elf32_Ehdr, e_version));
  const bool isBigEndian = header.e_ident[EI_DATA] == ELFDATA2MSB;
  return (isBigEndian ? __builtin_bswap16(header.e_machine) : header.e_machine) == EM_TI_C6000;
}

/// Builds are over when their call returns, so the callback comes just before that.
void conclude(const std::optional<Error>& failure, cl_program program, BuildCallback callback, void* userData) {
  if (callback != nullptr) callback(program, userData);
  if (failure) throw Error(*failure);
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings, const size_t* lengths,
                                     cl_int* status) {
  return api::create(context, status, [&] {
    Context& owner = unwrap<Context>(context);
    require(count > 0 && strings != nullptr, CL_INVALID_VALUE, "there are no source strings");
    std::string source;
    for (cl_uint i = 0; i < count; ++i) {
      require(strings[i] != nullptr, CL_INVALID_VALUE, "source string ", i, " is null");
      source += lengths != nullptr && lengths[i] != 0 ? std::string_view(strings[i], lengths[i]) : strings[i];
    }
    std::erase(source, '\0');
    return make<Program>(owner, std::move(source));
  });
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint deviceCount, const cl_device_id* deviceList,
                                     const size_t* lengths, const unsigned char** bytes, cl_int* binaryStatus,
                                     cl_int* status) {
  return api::create(context, status, [&] {
    Context& owner = unwrap<Context>(context);
    require(deviceCount > 0, CL_INVALID_VALUE, "there are no devices");
    const auto devices = checkDevices(deviceCount, deviceList, owner.devices());
    require(lengths != nullptr && bytes != nullptr, CL_INVALID_VALUE, "there are no binaries or no lengths");

    std::vector<std::shared_ptr<const LoadedBinary>> binaries(deviceCount);
    std::vector<cl_int> codes(deviceCount, CL_INVALID_VALUE);
    for (cl_uint i = 0; i < deviceCount; ++i) {
      if (lengths[i] == 0 || bytes[i] == nullptr) continue;
      binaries[i] = LoadedBinary::read({reinterpret_cast<const char*>(bytes[i]), lengths[i]});
      const bool suits = binaries[i] && (!binaries[i]->needsDsp || devices[i]->dialect().tiDsp);
      codes[i] = suits ? CL_SUCCESS : CL_INVALID_BINARY;
    }
    if (binaryStatus != nullptr) std::ranges::copy(codes, binaryStatus);
    for (cl_uint i = 0; i < deviceCount; ++i) {
      if (codes[i] == CL_INVALID_BINARY && isC66xBinary(bytes[i], lengths[i])) {
        throw Error(
            CL_INVALID_BINARY,
            "the binary is C66x machine code, which Lockstep does not run; recompile its source with Lockstep's clocl",
            Error::Volume::Loud);
      }
      require(codes[i] == CL_SUCCESS || !binaries[i], codes[i], "binary ", i,
              " is for the DSP, but its device is not one");
      require(codes[i] == CL_SUCCESS, codes[i], "binary ", i,
              codes[i] == CL_INVALID_VALUE ? " is empty"
                                           : " is damaged, or comes from another platform or a later release");
    }
    return make<Program>(owner, devices, binaries);
  });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint deviceCount, const cl_device_id* deviceList,
                                             const char* /*kernelNames*/, cl_int* status) {
  return api::create(context, status, [&]() -> Ref<Program> {
    checkDevices(deviceCount, deviceList, unwrap<Context>(context).devices());
    fail(CL_INVALID_VALUE, "no device has built-in kernels");
  });
}

cl_program clCreateProgramWithIL(cl_context context, const void* il, size_t length, cl_int* status) {
  return api::create(context, status, [&] {
    Context& owner = unwrap<Context>(context);
    checkTakesSpirv(owner.devices());
    require(il != nullptr && length != 0, CL_INVALID_VALUE, "there is no module");
    return make<Program>(owner, SpirvCheckRequest{{static_cast<const char*>(il), length}});
  });
}

cl_int clSetProgramSpecializationConstant(cl_program handle, cl_uint id, size_t size, const void* value) {
  return api::call(handle, [&] {
    Program& program = unwrap<Program>(handle);
    checkTakesSpirv(program.devices());
    require(program.origin() == Program::Origin::Spirv, CL_INVALID_PROGRAM, "the program was not made from SPIR-V");
    program.specialize(id, size, value);
  });
}

cl_int clSetProgramReleaseCallback(cl_program program, BuildCallback /*callback*/, void* /*userData*/) {
  return api::call(program, [&] {
    unwrap<Program>(program);
    fail(CL_INVALID_OPERATION, "no device has destructors for program-scope variables");
  });
}

cl_int clRetainProgram(cl_program program) {
  return api::retain<Program>(program);
}

cl_int clReleaseProgram(cl_program program) {
  return api::release<Program>(program);
}

cl_int clBuildProgram(cl_program handle, cl_uint deviceCount, const cl_device_id* deviceList, const char* options,
                      BuildCallback callback, void* userData) {
  // The callback may release the program before a failure is reported.
  const Ref<Program> keptAlive = tryUnwrap<Program>(handle);
  return api::call(handle, [&] {
    Program& program = unwrap<Program>(handle);
    const auto devices = checkDevices(deviceCount, deviceList, program.devices());
    checkCallback(callback, userData);
    require(program.origin() != Program::Origin::Link, CL_INVALID_OPERATION, "a linked program cannot be built again");
    conclude(program.build(devices, textOf(options)), handle, callback, userData);
  });
}

cl_int clCompileProgram(cl_program handle, cl_uint deviceCount, const cl_device_id* deviceList, const char* options,
                        cl_uint headerCount, const cl_program* headerPrograms, const char** headerNames,
                        BuildCallback callback, void* userData) {
  const Ref<Program> keptAlive = tryUnwrap<Program>(handle);
  return api::call(handle, [&] {
    Program& program = unwrap<Program>(handle);
    const auto devices = checkDevices(deviceCount, deviceList, program.devices());
    // The standard has the headers ignored for SPIR-V.
    const auto headers = program.origin() == Program::Origin::Spirv
                             ? std::vector<EmbeddedHeader>()
                             : checkHeaders(program.context(), headerCount, headerPrograms, headerNames);
    checkCallback(callback, userData);
    require(program.isCompilable(), CL_INVALID_OPERATION, "the program has neither source nor SPIR-V");
    conclude(program.compile(devices, textOf(options), headers), handle, callback, userData);
  });
}

cl_program clLinkProgram(cl_context context, cl_uint deviceCount, const cl_device_id* deviceList, const char* options,
                         cl_uint inputCount, const cl_program* inputList, BuildCallback callback, void* userData,
                         cl_int* status) {
  // A link that fails still gives a program, which has the log.
  cl_program linked = nullptr;
  const cl_int code = api::call(context, [&] {
    Context& owner = unwrap<Context>(context);
    const auto devices = checkDevices(deviceCount, deviceList, owner.devices());
    require(inputCount > 0 && inputList != nullptr, CL_INVALID_VALUE, "there are no input programs");
    checkCallback(callback, userData);
    std::vector<Ref<Program>> inputs;
    for (cl_program input : std::span(inputList, inputCount)) inputs.emplace_back(unwrapInContext(input, owner));

    const auto program = make<Program>(owner, devices);
    const std::optional<Error> failure = program->link(textOf(options), inputs);
    if (failure && failure->code() != CL_LINK_PROGRAM_FAILURE) throw Error(*failure);
    linked = handOut(program);
    conclude(failure, linked, callback, userData);
  });
  if (status != nullptr) *status = code;
  return linked;
}
